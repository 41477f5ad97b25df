package course

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine"
	"kernmap/engine/layout"
)

const dwordSize = 4

// facts is a scene with its answer.
type facts struct {
	scene  Scene
	kernel *engine.Kernel
}

// find looks one thing up: "size" of the segment, "offset out" of a field, "register dispatch_ptr", "grid items" of the
// scene's launch, or "launcher offset n" of its struct.
func (of facts) find(name string) (string, bool) {
	var value any
	switch what, subject, _ := strings.Cut(name, " "); what {
	case "grid":
		if grid, err := ReadGrid(of.scene.Text); err == nil {
			value = grid.facts()[subject]
		}
	case "launcher":
		if _, launcher, err := of.scene.Launcher(); err == nil {
			return facts{kernel: launcher}.find(subject)
		}
	case "items":
		value = of.scene.Options.Grid
	case "register", "count":
		value = registerFacts(of.kernel.Layout, subject)[what]
	default:
		if subject == "" {
			value = kernelFacts(of.kernel.Layout)[what]
		} else if f := findField(of.kernel.Layout, subject); f != nil {
			value = fieldFacts(of.kernel, f)[what]
		}
	}
	if value == nil || value == "" {
		return "", false
	}
	return fmt.Sprint(value), true
}

func kernelFacts(l *layout.Layout) map[string]any {
	summary := l.Summary()
	return map[string]any{
		"cpu": l.Target.CPU, "llvm": l.Target.LLVM, "dword-size": dwordSize,
		"size": l.Segment.Size, "padding": summary.PaddingBytes, "arguments": summary.Arguments, "explicit-end": l.Segment.ExplicitEnd,
		"hidden-base": l.Segment.HiddenBase, "hidden-size": l.Segment.HiddenSize,
		"user-sgprs": l.UserSGPRCount, "user-sgpr-sum": userSGPRSum(l), "limit": l.MaxUserSGPRs,
		"budget": l.Preload.Budget, "unavailable": l.MaxUserSGPRs - l.Preload.Budget,
		"preloaded": summary.PreloadedArguments, "preloaded-dwords": l.Preload.Length, "first-preloaded": l.Preload.FirstSGPR,
		"stop": l.Preload.End(), "stop-reason": l.Preload.Stop.Text,
	}
}

// userSGPRSum gives "2 for queue_ptr + 2 for kernarg_segment_ptr = 4".
func userSGPRSum(l *layout.Layout) string {
	var terms []string
	rest := l.UserSGPRCount
	for _, input := range layout.UserInputs {
		if register, ok := l.UserSGPR(input.Name); ok {
			terms, rest = append(terms, fmt.Sprintf("%d for %s", register.Count, register.Name)), rest-register.Count
		}
	}
	if rest > 0 {
		terms = append(terms, fmt.Sprintf("%d more", rest))
	}
	if len(terms) < 2 {
		return strconv.Itoa(l.UserSGPRCount)
	}
	return fmt.Sprintf("%s = %d", strings.Join(terms, " + "), l.UserSGPRCount)
}

func registerFacts(l *layout.Layout, name string) map[string]any {
	for _, register := range slices.Concat(l.UserSGPRs, l.SystemSGPRs, l.TTMPs, l.VGPRs) {
		if register.Name == name {
			return map[string]any{"register": register.String(), "count": register.Count}
		}
	}
	return nil
}

// findField takes a label, or counts back from the last explicit argument, which is -1.
func findField(l *layout.Layout, name string) *layout.Field {
	explicit := l.OfKind(layout.Explicit)
	if back, err := strconv.Atoi(name); err == nil && back < 0 && len(explicit)+back >= 0 {
		return explicit[len(explicit)+back]
	}
	// Hidden fields come first, since a learner may give an argument the name of one.
	for _, f := range append(l.OfKind(layout.Hidden), explicit...) {
		if f.Label == name {
			return f
		}
	}
	return nil
}

func fieldFacts(k *engine.Kernel, f *layout.Field) map[string]any {
	cell, _ := k.Launch.Cell(f.ID)
	all := map[string]any{
		"name": f.Label, "offset": f.Offset, "end": f.End(), "size": f.Size, "align": f.Align, "dword": f.Offset / dwordSize,
		"padding": paddingBefore(k.Layout, f), "inner-padding": innerPadding(f), "address": f.Fetch.Address,
		"cost": f.Preloading.Cost, "wasted": f.Preloading.Wasted, "left": f.Preloading.Left, "why-preloaded": f.Preloading.Text,
		"value": cell.Text, "bytes": cell.Hex,
	}
	if f.HiddenOffset != nil {
		all["distance"], all["relative"] = *f.HiddenOffset, "+"+strconv.Itoa(*f.HiddenOffset)
	}
	if f.Preloaded() {
		all["register-of"], all["first-sgpr"] = f.Location, f.SGPRs[0]
	}
	maps.Copy(all, loadFacts(k.Layout, f))
	return all
}

// loadFacts are about the last scalar load that reads a field.
func loadFacts(l *layout.Layout, f *layout.Field) map[string]any {
	if len(f.LoadedBy) == 0 {
		return nil
	}
	loaded := f.LoadedBy[len(f.LoadedBy)-1]
	for _, load := range l.Code.Loads {
		if load.Line == loaded.Line && len(load.SGPRs) > 0 {
			return map[string]any{
				"loaded-into": loaded.Registers, "load-start": load.Offset, "load-hex": fmt.Sprintf("%#x", load.Offset),
				"load-first": load.SGPRs[0], "load-step": (f.Offset - load.Offset) / dwordSize,
			}
		}
	}
	return nil
}

func paddingBefore(l *layout.Layout, f *layout.Field) int {
	for _, gap := range l.OfKind(layout.Padding) {
		if gap.End() == f.Offset {
			return gap.Size
		}
	}
	return 0
}

func innerPadding(f *layout.Field) int {
	total := 0
	for _, member := range f.Members {
		if member.Padding {
			total += member.Size
		}
	}
	return total
}
