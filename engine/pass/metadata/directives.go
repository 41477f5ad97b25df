package metadata

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/layout"
	"kernmap/engine/read/stated"
	"kernmap/engine/target"
)

// userSGPRCountLimit is the first count that the five bits of llc's directive cannot hold.
const userSGPRCountLimit = 32

// directiveWriter collects the lines of an .amdhsa_kernel block.
type directiveWriter struct{ strings.Builder }

// directives writes the descriptor in the order of EmitAmdhsaKernelDescriptor. A directive that the GPU lacks is left out.
func directives(l *layout.Layout, gpu target.GPU) string {
	var d directiveWriter
	d.Grow(1024)
	// llc prints the name as it is. Escapes keep a line break in it from starting a directive.
	name := l.Name
	if strings.ContainsFunc(name, func(r rune) bool { return r < ' ' }) {
		name = strconv.Quote(name)
	}
	d.WriteString(".amdhsa_kernel " + name + "\n")
	d.held(l, stated.KernargSize, l.Segment.Size)
	if _, unknown := l.Doubt(stated.TopicSystem); unknown {
		d.userSGPRs(l, gpu)
		d.WriteString("  ; the user SGPR count and the system registers are undetermined\n")
	} else {
		d.userSGPRCount(l)
		d.userSGPRs(l, gpu)
		d.systemRegisters(l, gpu)
	}
	d.WriteString(".end_amdhsa_kernel\n")
	return d.String()
}

func (d *directiveWriter) userSGPRCount(l *layout.Layout) {
	if l.UserSGPRCount == userSGPRCountLimit && l.Basis != layout.Stated {
		d.WriteString("  .amdhsa_user_sgpr_count 0 ; a compiler bug: 32 overflows the field\n")
	} else {
		d.held(l, stated.UserSGPRCount, l.UserSGPRCount)
	}
}

// held writes what a file's descriptor holds, which need not be what the map shows.
func (d *directiveWriter) held(l *layout.Layout, directive stated.Directive, shown int) {
	name, value := directive.String(), &shown
	if said, differs := l.DescriptorSays[name]; differs {
		value = said
	}
	if value == nil {
		d.WriteString("  ; " + name + ": undetermined\n")
	} else {
		d.WriteString("  " + name + " " + strconv.Itoa(*value) + "\n")
	}
}

func (d *directiveWriter) systemRegisters(l *layout.Layout, gpu target.GPU) {
	d.scratch(l, gpu)
	for _, name := range [...]string{"workgroup_id_x", "workgroup_id_y", "workgroup_id_z", "workgroup_info"} {
		inCluster := holds(l.TTMPs, strings.Replace(name, "workgroup_id_", layout.ClusterIDPrefix, 1))
		d.flag("system_sgpr_", name, holds(l.SystemSGPRs, name) || holds(l.TTMPs, name) || inCluster)
	}
	d.number("system_vgpr_workitem_id", "", len(l.VGPRs)-1)
}

func (d *directiveWriter) userSGPRs(l *layout.Layout, gpu target.GPU) {
	for i, input := range &layout.UserInputs {
		bit, enabled := layout.UserSet(1<<i), holds(l.UserSGPRs, input.Name)
		if bit == layout.UserSegmentSize && (gpu.Has(target.KernargPreload) || l.Preload.Length > 0) {
			d.number("user_sgpr_kernarg_preload_length", "", l.Preload.Length)
			d.number("user_sgpr_kernarg_preload_offset", "", l.Preload.Offset)
		}
		forScratch := bit&(layout.UserSegmentBuffer|layout.UserFlatScratchInit) != 0
		if enabled || !forScratch || !gpu.Has(target.ArchitectedFlatScratch) {
			d.flag("user_sgpr_", input.Name, enabled)
		}
	}
}

// scratch writes the one enable bit that register allocation sets, as a comment unless a file states it.
func (d *directiveWriter) scratch(l *layout.Layout, gpu target.GPU) {
	architected := gpu.Has(target.ArchitectedFlatScratch)
	if l.Basis == layout.Stated {
		if !architected && !slices.ContainsFunc(l.SystemSGPRs, func(r layout.Register) bool { return r.Maybe }) {
			d.flag("system_sgpr_", layout.ScratchWaveOffset, holds(l.SystemSGPRs, layout.ScratchWaveOffset))
		}
		return
	}
	name := "system_sgpr_" + layout.ScratchWaveOffset
	if architected {
		name = "enable_private_segment"
	}
	d.WriteString("  ; .amdhsa_" + name + ": undetermined, 1 if scratch is used\n")
}

func holds(registers []layout.Register, name string) bool {
	return slices.ContainsFunc(registers, func(r layout.Register) bool { return r.Name == name })
}

func (d *directiveWriter) flag(group, name string, set bool) {
	if set {
		d.number(group, name, 1)
	} else {
		d.number(group, name, 0)
	}
}

func (d *directiveWriter) number(group, name string, value int) {
	for _, part := range [...]string{"  .amdhsa_", group, name, " ", strconv.Itoa(value), "\n"} {
		d.WriteString(part)
	}
}
