package lookup

import (
	"fmt"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// load is a scalar memory load.
type load struct {
	destination, base registers
	offset, size      int
	// hasDestination is false for a register such as vcc, which has no number.
	hasDestination bool
}

// parseLoad reads a line as llc, llvm-objdump or a debugger prints it.
func parseLoad(line string, gpu target.GPU) (load, error) {
	bad := func(format string, args ...any) (load, error) {
		return load{}, diag.Errorf(diag.BadQuery, format, args...).Try("A load looks like: `s_load_dwordx4 s[4:7], s[0:1], 0x10`")
	}
	_, rest, isScalar := strings.Cut(line, "s_load_")
	if !isScalar {
		return bad("only an `s_load` has a kernarg offset that the line alone decides")
	}
	if end := strings.IndexAny(rest, ";/\n"); end >= 0 {
		rest = rest[:end]
	}
	words := strings.Fields(strings.ReplaceAll(rest, ",", " "))
	if len(words) < 3 {
		return bad("the load lacks its destination or base")
	}
	ld := load{size: target.ScalarLoadSize(words[0])}
	if ld.size == 0 {
		return bad("`s_load_%.20s` is no scalar load", words[0])
	}
	ld.destination, ld.hasDestination = parseRegisters(words[1])
	var ok bool
	if ld.base, ok = parseRegisters(words[2]); !ok || ld.base.Count != 2 {
		return bad("the base %.20q is not a pair of SGPRs", words[2])
	}
	for i, word := range words[3:] {
		digits, isModifier := strings.CutPrefix(word, "offset:")
		n, isNumber := parseOffset(digits)
		switch {
		case i > 0 && !isModifier: // a cache policy such as glc
		case isNumber:
			ld.offset += n
		case strings.HasPrefix(digits, "-"):
			return bad("the offset is negative, so the load is not from the kernarg pointer as it arrives")
		case word != "null":
			return bad("the offset comes from `%.20s`, whose value the line does not give", word)
		}
	}
	if gpu.ScalarOffsetsInDwords() && strings.HasPrefix(words[0], "dword") {
		ld.offset *= 4
	}
	return ld, nil
}

func (r *Result) findLoad(line string) error {
	gpu, _ := target.FindGPU(r.searched.Target.CPU)
	ld, err := parseLoad(line, gpu)
	if err != nil {
		return err
	}
	if err := r.checkBase(ld.base, ld.offset); err != nil {
		return err
	}
	if gpu.ScalarOffsetsInDwords() {
		r.Notes = append(r.Notes, diag.Notef(diag.DwordOffset, "On %s an `s_load`'s offset counts dwords.", gpu.Name))
	}
	return r.describeLoad(ld)
}

func (r *Result) describeLoad(ld load) error {
	end := ld.offset + ld.size
	r.addBytes(ld.offset, end)
	if len(r.Matches) == 0 {
		return r.findOffset(ld.offset)
	}
	parts := make([]string, len(r.Matches))
	for i := range r.Matches {
		match := &r.Matches[i]
		from, to := max(match.Offset, ld.offset), min(match.Offset+match.Size, end)
		parts[i] = match.Label
		if match.isFiller() {
			continue
		}
		if to-from < match.Size {
			parts[i] = "part of " + match.Label
		}
		if ld.hasDestination {
			match.LoadedInto = layout.SpellBytes(ld.destination.First+(from-ld.offset)/4, (from-ld.offset)%4, to-from)
			parts[i] += " (" + match.LoadedInto + ")"
		}
	}
	r.Summary = fmt.Sprintf("It loads %s from offset %d (%#x): %s.", diag.Count(ld.size, "byte"), ld.offset, ld.offset, phrase(parts))
	if size := r.searched.Segment.Size; end > size {
		r.Notes = append(r.Notes, diag.Warnf(diag.PastTheEnd, "It reads %s past the end of the segment.", diag.Count(end-size, "byte")))
	}
	return nil
}
