package lookup

import (
	"fmt"
	"slices"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/isa"
	"kernmap/engine/target"
	"kernmap/engine/trace"
)

// snippet is the lines of a query. Its instructions are taken to run one after the other, from the kernel's entry.
type snippet struct {
	layout *layout.Layout
	lines  []string
	// insts has each line's instructions: two for a dual one.
	insts [][]isa.Inst
	code  *layout.Code
	// pointer is the first SGPR of the kernarg pointer, which may be assumed.
	pointer int
}

func follow(l *layout.Layout, lines []string) *snippet {
	s := &snippet{layout: l, lines: lines}
	var straight isa.Builder
	for i, line := range lines {
		insts := new(isa.Builder).Add(line, i+1)
		s.insts = append(s.insts, insts)
		if op := insts[0].Op; op == isa.Unknown || op.Continues() && !op.HasTarget() {
			straight.Add(line, i+1)
		}
	}
	straight.Add("s_endpgm", len(lines)+1)
	var program isa.Program
	straight.Program(0, &program)
	if entry := trace.EntryOf(l); l.HasRegisters {
		s.pointer, s.code = entry.Kernarg, trace.Follow(&program, entry).Code()
	} else {
		s.pointer, s.code = trace.WithoutDescriptor(&program, trace.Absent)
	}
	if gpu, _ := target.FindGPU(l.Target.CPU); gpu.ScalarOffsetsInDwords() {
		s.code.Loads = nil // the trace counts bytes
	}
	return s
}

func (s *snippet) answer(i int) (*Result, error) {
	r := &Result{Name: s.layout.Name, Matches: []Match{}, searched: s.layout}
	return r.finish(s.find(r, i))
}

func (s *snippet) find(r *Result, i int) error {
	line, in := s.lines[i], &s.insts[i][0]
	isScalarLoad := strings.HasPrefix(line, "s_load_")
	if isScalarLoad && (in.Op != isa.ScalarLoad || s.writerOf(in.Reads()[0].First, i) < 0) {
		err := r.findLoad(line)
		if err == nil || diag.From(err).Code != diag.NotKernargBase {
			return err
		}
		// The base may be a pointer that the kernel's own code has loaded.
		if loads, _ := s.loadsInKernel(in.Reads()[0].First, line); loads == nil {
			return err
		}
		r.Notes = nil
	}
	if at := slices.IndexFunc(s.code.Loads, func(load layout.Load) bool { return load.Line == i+1 }); at >= 0 {
		pointer, _ := parseRegisters(layout.RegisterRange("s", s.pointer, 2))
		return r.describeLoad(pointer, s.code.Loads[at])
	}
	if in.Op == isa.Unknown {
		return diag.Errorf(diag.BadQuery, "`kernmap` does not know this instruction, or the value of one of its operands").Try(formsHint)
	}
	return s.findOperands(r, i)
}

// writerOf gives the last line before another that writes a register, or -1.
func (s *snippet) writerOf(register isa.Register, before int) int {
	for i := before - 1; i >= 0; i-- {
		for _, in := range s.insts[i] {
			if slices.ContainsFunc(in.Writes(), func(o isa.Operand) bool { return o.First <= register && register < o.End() }) {
				return i
			}
		}
	}
	return -1
}

// findOperands says what each run of SGPRs holds that an instruction reads.
func (s *snippet) findOperands(r *Result, i int) error {
	var sentences []string
	for _, in := range s.insts[i] {
		for _, o := range in.Reads() {
			if isNumbered(o) {
				sentences = append(sentences, s.describeOperand(r, o, i)...)
			}
		}
	}
	if written := s.insts[i][0].Writes(); sentences == nil && slices.ContainsFunc(written, isNumbered) {
		sentences = []string{"It overwrites " + written[slices.IndexFunc(written, isNumbered)].String() + "."}
	}
	if sentences == nil {
		return notFound("the instruction names no SGPR").Try(formsHint)
	}
	r.Summary = strings.Join(slices.Compact(sentences), " ")
	return nil
}

// isNumbered reports whether an operand is SGPRs or TTMPs.
func isNumbered(o isa.Operand) bool {
	isTTMP := o.First >= isa.FirstTTMP && o.First < isa.M0
	return o.Count > 0 && (o.First.IsSGPR() || isTTMP)
}

// isIdle recognises a line such as s_waitcnt, which a query of several lines passes over.
func (s *snippet) isIdle(i int) bool {
	return !slices.ContainsFunc(s.insts[i], func(in isa.Inst) bool {
		return in.Op == isa.Unknown || slices.ContainsFunc(in.Operands(), isNumbered)
	})
}

// describeOperand cuts an operand where its registers have different writers.
func (s *snippet) describeOperand(r *Result, o isa.Operand, i int) []string {
	writer := s.writerOf(o.First, i)
	for n := uint8(1); n < o.Count; n++ {
		if next := o.First + isa.Register(n); s.writerOf(next, i) != writer {
			return append(s.describeOperand(r, isa.Operand{First: o.First, Count: n}, i), s.describeOperand(r, isa.Operand{First: next, Count: o.Count - n}, i)...)
		}
	}
	name := o.String()
	if writer >= 0 {
		if held := r.addHeld(s.code.Loads, o, func(load layout.Load, _ layout.Dword) bool { return load.Line == writer+1 }); held != "" {
			return []string{name + " holds " + held + "."}
		}
		return []string{name + " holds the result of " + s.lines[writer] + "."}
	}
	return s.describeUnwritten(r, o, s.lines[i])
}

// describeUnwritten is for registers that no earlier line of the query writes.
func (s *snippet) describeUnwritten(r *Result, o isa.Operand, instruction string) []string {
	name := o.String()
	loads, lines := s.loadsInKernel(o.First, instruction)
	if loads != nil && lines != nil {
		return []string{name + " holds " + r.addHeld(loads, o, func(_ layout.Load, d layout.Dword) bool { return usesAny(d, lines) }) + "."}
	}
	var sentences []string
	atEntry := &Result{searched: s.layout}
	if wanted, _ := parseRegisters(name); atEntry.findRegisters(wanted) == nil {
		r.merge(atEntry)
		sentences = append(sentences, atEntry.Summary)
	}
	for _, load := range loads[:min(len(loads), 2)] {
		held := r.addHeld([]layout.Load{load}, o, func(layout.Load, layout.Dword) bool { return true })
		sentences = append(sentences, fmt.Sprintf("After line %d of the kernel, and until it is overwritten, %s holds %s.", load.Line, name, held))
	}
	if sentences == nil {
		return []string{"What " + name + " holds here is not known; add the line that writes it."}
	}
	return sentences
}

// findLoadedInto answers for SGPRs that the launch leaves alone, and that the kernel's own code loads.
func (r *Result) findLoadedInto(wanted registers) bool {
	s := &snippet{layout: r.searched}
	o := isa.Operand{First: isa.Register(wanted.First), Count: uint8(min(wanted.Count, int(isa.VCC)))}
	if loads, _ := s.loadsInKernel(o.First, ""); loads == nil || wanted.File != "s" {
		return false
	}
	r.Summary = strings.Join(s.describeUnwritten(r, o, ""), " ")
	return true
}

// loadsInKernel gives the loads of the kernel's own code into a register. Where that code's listing has
// the instruction, it gives only the loads that the instruction uses, and its lines.
func (s *snippet) loadsInKernel(register isa.Register, instruction string) (loads []layout.Load, lines []int) {
	code := s.layout.Code
	if code == nil {
		return nil, nil
	}
	for _, listed := range code.Listing {
		if slices.Equal(strings.Fields(listed.Text), strings.Fields(instruction)) {
			lines = append(lines, listed.Line)
		}
	}
	var used []layout.Load
	for _, load := range code.Loads {
		at := slices.Index(load.SGPRs, int(register))
		if at < 0 {
			continue
		}
		loads = append(loads, load)
		if usesAny(load.Dwords[at], lines) {
			used = append(used, load)
		}
	}
	if lines != nil {
		return used, lines
	}
	return loads, nil
}

func usesAny(d layout.Dword, lines []int) bool {
	return slices.ContainsFunc(d.Uses, func(line int) bool { return slices.Contains(lines, line) })
}

// addHeld adds the fields that some loads put into an operand's registers, and names them.
func (r *Result) addHeld(loads []layout.Load, o isa.Operand, counts func(layout.Load, layout.Dword) bool) string {
	var choices []string
	for _, load := range loads {
		start, end := load.End(), load.Offset
		for n, sgpr := range load.SGPRs {
			if d := load.Dwords[n]; sgpr >= int(o.First) && sgpr < int(o.End()) && counts(load, d) {
				start, end = min(start, d.Offset), max(end, d.Offset+d.Size)
			}
		}
		if start >= end {
			continue
		}
		held := &Result{searched: r.searched}
		held.addBytes(start, end)
		var parts []string
		for _, match := range slices.DeleteFunc(slices.Clone(held.Matches), Match.isFiller) {
			part := match.Label
			if match.Offset < start || match.Offset+match.Size > end {
				part = "part of " + part
			}
			parts = append(parts, part)
		}
		if parts == nil {
			parts = []string{fmt.Sprintf("bytes %d to %d, which belong to no argument", start, end-1)}
		}
		choices = append(choices, phrase(parts))
		r.merge(held)
	}
	return strings.Join(slices.Compact(choices), " or ")
}
