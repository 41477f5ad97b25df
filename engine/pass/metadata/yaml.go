package metadata

import (
	"strconv"
	"strings"

	"kernmap/engine/layout"
	"kernmap/engine/predict/abi"
	"kernmap/engine/target"
)

// yamlWriter writes keys in alphabetical order and pads them to one column, as llc does.
type yamlWriter struct {
	Request
	proposal bool
	// spelledParts records that some argument listed several registers.
	spelledParts bool

	out strings.Builder
	// lead starts the next line, and indent every later line of the same mapping.
	lead, indent string
}

func (y *yamlWriter) document() string {
	l := y.Layout
	y.out.Grow(256 + 112*len(l.Fields))
	y.out.WriteString("---\n")
	if y.proposal {
		y.out.WriteString("# Proposal (LLVM pull request 134666): .preload_registers and version 1.3.\n")
	}
	y.out.WriteString("amdhsa.kernels:\n  - .args:")
	if y.arguments(l.Fields, 0) == 0 {
		y.out.WriteString("           []\n")
	}
	y.lead, y.indent = "    ", "    "
	if l.Segment.Align > 0 {
		y.number(".kernarg_segment_align", l.Segment.Align)
	}
	y.number(".kernarg_segment_size", l.Segment.Size)
	y.text(".name", l.Name)
	y.text(".symbol", l.Name+".kd")
	if minor := y.minorVersion(); minor != "" {
		y.out.WriteString("amdhsa.version:\n  - 1\n  - " + minor + "\n")
	}
	y.out.WriteString("...\n")
	return y.out.String()
}

func (y *yamlWriter) minorVersion() string {
	if y.proposal {
		return "3"
	}
	switch y.Layout.Target.CodeObject {
	case 3:
		return "0"
	case 4:
		return "1"
	case 5, 6:
		return "2"
	}
	return ""
}

// arguments writes the fields that .args lists, and adds them to the count of those written.
func (y *yamlWriter) arguments(fields []layout.Field, written int) int {
	for i := range fields {
		written = y.arguments(fields[i].Overlapping, written)
		if !fields[i].IsArgument() {
			continue
		}
		if written == 0 {
			y.out.WriteByte('\n')
		}
		written++
		y.argument(&fields[i])
	}
	return written
}

func (y *yamlWriter) argument(f *layout.Field) {
	y.lead, y.indent = "      - ", "        "
	y.text(".access", f.Access)
	y.text(".actual_access", f.ActualAccess)
	y.text(".address_space", f.AddressSpace)
	y.flag(".is_const", f.IsConst)
	y.flag(".is_pipe", f.IsPipe)
	y.flag(".is_restrict", f.IsRestrict)
	y.flag(".is_volatile", f.IsVolatile)
	if f.Kind == layout.Explicit {
		y.text(".name", f.MetadataName())
	}
	y.number(".offset", f.Offset)
	if f.PointeeAlign > 0 {
		y.number(".pointee_align", f.PointeeAlign)
	}
	if y.proposal {
		y.text(".preload_registers", y.preloadRegisters(f))
	}
	y.number(".size", f.Size)
	y.text(".type_name", f.TypeName)
	y.text(".value_kind", f.ValueKind)
}

// preloadRegisters lists each part's registers in order. Instruction selection
// makes a tuple only of an aligned pair, and takes other SGPRs one by one.
func (y *yamlWriter) preloadRegisters(f *layout.Field) string {
	var parts []abi.Piece
	if f.Kind == layout.Explicit && y.Params != nil {
		parts = y.Params[f.Index].Pieces
	} else if f.Preloaded() && len(f.SGPRs) > 0 {
		parts = []abi.Piece{{FirstSGPR: f.SGPRs[0], Count: len(f.SGPRs)}}
	}
	var names []string
	for _, part := range parts {
		if part.Count == 2 && part.FirstSGPR%2 == 0 {
			names = append(names, layout.RegisterRange("s", part.FirstSGPR, 2))
			continue
		}
		for i := range part.Count {
			names = append(names, layout.RegisterRange("s", part.FirstSGPR+i, 1))
		}
	}
	y.spelledParts = y.spelledParts || len(names) > 1
	return strings.Join(names, " ")
}

func (y *yamlWriter) text(key, value string) {
	if value != "" {
		y.line(key, scalar(value, y.Release.Has(target.PlainYesAndNo)))
	}
}

func (y *yamlWriter) flag(key string, set bool) {
	if set {
		y.line(key, "true")
	}
}

func (y *yamlWriter) number(key string, value int) { y.line(key, strconv.Itoa(value)) }

func (y *yamlWriter) line(key, value string) {
	const padding = "                "
	for _, part := range [...]string{y.lead, key, ":", padding[min(len(key), len(padding)-1):], value, "\n"} {
		y.out.WriteString(part)
	}
	y.lead = y.indent
}
