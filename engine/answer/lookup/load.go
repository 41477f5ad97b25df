package lookup

import (
	"fmt"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/target"
)

// findLoad reads a scalar load as llc, llvm-objdump or a debugger prints it. Unlike package isa, it
// needs only the base and the offset, so the destination may be a symbol and words may follow.
func (r *Result) findLoad(line string) error {
	_, rest, isScalar := strings.Cut(line, "s_load_")
	if !isScalar {
		return badLoad("only an `s_load` has a kernarg offset that the line alone decides")
	}
	if end := strings.IndexAny(rest, ";/\n"); end >= 0 {
		rest = rest[:end]
	}
	words := strings.Fields(strings.ReplaceAll(rest, ",", " "))
	if len(words) < 3 {
		return badLoad("the load lacks its destination or base")
	}
	load := layout.Load{Size: target.ScalarLoadSize(words[0]), Registers: words[1]}
	if load.Size == 0 {
		return badLoad("`s_load_%.20s` is no scalar load", words[0])
	}
	base, ok := parseRegisters(words[2])
	if !ok || base.Count != 2 {
		return badLoad("the base %.20q is not a pair of SGPRs", words[2])
	}
	for i, word := range words[3:] {
		digits, isModifier := strings.CutPrefix(word, "offset:")
		n, isNumber := parseOffset(digits)
		switch {
		case i > 0 && !isModifier: // a cache policy such as glc
		case isNumber:
			load.Offset += n
		case strings.HasPrefix(digits, "-"):
			return badLoad("the offset is negative, so the load is not from the kernarg pointer as it arrives")
		case word != "null":
			return badLoad("the offset comes from `%.20s`, whose value the line does not give", word)
		}
	}
	if gpu, _ := target.FindGPU(r.searched.Target.CPU); gpu.ScalarOffsetsInDwords() && strings.HasPrefix(words[0], "dword") {
		load.Offset *= 4
		r.Notes = append(r.Notes, diag.Notef(diag.DwordOffset, "On %s an `s_load`'s offset counts dwords.", gpu.Name))
	}
	return r.describeLoad(base, load)
}

func badLoad(format string, args ...any) error {
	return diag.Errorf(diag.BadQuery, format, args...).Try("A load looks like: `s_load_dwordx4 s[4:7], s[0:1], 0x10`")
}

func (r *Result) describeLoad(base registers, load layout.Load) error {
	start, end := load.Offset, load.End()
	if err := r.checkBase(base, start); err != nil {
		return err
	}
	r.addBytes(start, end)
	if len(r.Matches) == 0 {
		return r.findOffset(start)
	}
	parts := make([]string, len(r.Matches))
	for i := range r.Matches {
		match := &r.Matches[i]
		from, to := max(match.Offset, start), min(match.Offset+match.Size, end)
		parts[i] = match.Label
		if match.isFiller() {
			continue
		}
		if to-from < match.Size {
			parts[i] = "part of " + match.Label
		}
		if destination, ok := parseRegisters(load.Registers); ok && destination.File != "v" {
			match.LoadedInto = layout.SpellBytes(destination.First+(from-start)/4, (from-start)%4, to-from)
			parts[i] += " (" + match.LoadedInto + ")"
		}
	}
	r.Summary = fmt.Sprintf("It loads %s from offset %d (%#x): %s.", diag.Count(load.Size, "byte"), start, start, phrase(parts))
	if size := r.searched.Segment.Size; end > size {
		r.Notes = append(r.Notes, diag.Warnf(diag.PastTheEnd, "It reads %s past the end of the segment.", diag.Count(end-size, "byte")))
	}
	return nil
}
