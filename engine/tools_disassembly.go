package engine

import (
	"cmp"
	"fmt"
	"slices"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/alias"
	"kernmap/engine/read/listing"
	"kernmap/engine/read/signature"
	"kernmap/engine/target"
	"kernmap/engine/trace"
)

// disassemblyReader answers for instructions that come without metadata or a descriptor.
type disassemblyReader struct {
	toolReader
	functions []*listing.Function
	// pointer is the first SGPR of the pair that the user has named, or trace.Absent.
	pointer int
}

func isDisassembly(u unmarked) bool {
	return (u.asSource == nil || listing.HasHeading(u.text)) && listing.Recognise(u.text)
}

func (d *Document) readDisassembly(clean string) error {
	text := listing.Read(clean)
	r := &disassemblyReader{newToolReader(d.Options), slices.DeleteFunc(slices.Clone(text.Functions), (*listing.Function).Returns), trace.Absent}
	switch {
	case text.Functions == nil:
		return diag.Errorf(diag.NoKernel, "the text has no instruction of an AMD GPU").Try("Paste the output of `llvm-objdump -d`, rocgdb or the debug agent.")
	case len(r.functions) == 0:
		return diag.Errorf(diag.NoKernel, "the code returns to a caller, so it is no kernel and has no kernarg segment").At(diag.Span{Line: text.Functions[0].Line})
	}
	if text.PointerOn != 0 {
		var second int
		_, err := fmt.Sscanf(text.Pointer, "s[%d:%d]", &r.pointer, &second)
		if err != nil || r.pointer < 0 || second != r.pointer+1 {
			return diag.Errorf(diag.BadOption, "the kernarg pointer cannot be %.20q", text.Pointer).At(diag.Span{Line: text.PointerOn}).
				Try("Name a pair of SGPRs, such as `s[4:5]`.")
		}
	}
	if f := r.functions[0]; f.Name == "" && len(r.functions) == 1 {
		// The name may stand in the prose, or in a branch's target.
		if names, _ := signature.Find(clean); len(names) == 1 {
			f.Name = names[0].Name
		}
	}
	for i, f := range r.functions {
		d.Entries = append(d.Entries, Entry{Name: r.nameOf(i), Line: f.Line})
	}
	d.reader = r
	return nil
}

// nameOf tells the checks of one function apart by their prefix.
func (r *disassemblyReader) nameOf(i int) string {
	f := r.functions[i]
	name := signature.Symbol(cmp.Or(f.Name, unnamedKernel))
	sharesName := func(j int) bool { return j >= 0 && j < len(r.functions) && r.functions[j].Name == f.Name }
	if f.Check != "" && (sharesName(i-1) || sharesName(i+1)) {
		return name + " (" + f.Check + ")"
	}
	return name
}

func (r *disassemblyReader) kernel(i int) (*Kernel, error) {
	f := r.functions[i]
	facts, err := r.named(signature.Parse(f.Name), diag.Span{Line: f.Line})
	if err != nil {
		return nil, err
	}
	facts.Name = r.nameOf(i)
	if r.countsDwords(f) {
		return r.answer(facts, noDescriptor+" The loads are not followed: they seem to be for gfx6 or gfx7, whose offsets count dwords."), nil
	}
	pointer, code := trace.WithoutDescriptor(f.Program(), r.pointer)
	facts.Loads = code.Loads
	k := r.answer(facts, "A disassembly lacks the kernel descriptor, which sets the registers up. "+r.sayPointer(pointer, code))
	k.SetCode(code)
	code.Findings = nil // they hold the code against metadata
	if facts.HasSignature && startsAfterSizes(code.Loads) {
		k.AddDoubt(layout.Doubt{Topic: layout.TopicArguments, Certainty: layout.Estimated,
			Cause: "The code is taken to be for amdhsa. It loads from 36 and nothing before, which is where the arguments start without a known OS."})
	}
	if f.StartsInside {
		k.Notes = append(k.Notes, diag.Warnf(diag.StartsInside, "the listing starts inside the function, where any register may have been overwritten").
			At(diag.Span{Line: f.Line}).Try("Disassemble the kernel from its start."))
	}
	if f.PatternLine != 0 {
		k.Notes = append(k.Notes, diag.Warnf(diag.PatternUnread, "line %d has a FileCheck pattern for an operand, so the code is not followed past it", f.PatternLine).
			At(diag.Span{Line: f.PatternLine}).Try("Paste the test's IR, or what llc prints for it."))
	}
	return k, nil
}

func startsAfterSizes(loads []layout.Load) bool {
	const launchSizes = 36
	byOffset := func(a, b layout.Load) int { return cmp.Compare(a.Offset, b.Offset) }
	return len(loads) > 0 && slices.MinFunc(loads, byOffset).Offset == launchSizes
}

func (r *disassemblyReader) countsDwords(f *listing.Function) bool {
	if gpu, known := target.FindGPU(r.options.CPU); known && r.options.CPU != "" {
		return gpu.ScalarOffsetsInDwords()
	}
	return f.SeemsToCountDwords()
}

func (r *disassemblyReader) sayPointer(first int, code *layout.Code) string {
	const otherwise = " To choose the pair, add a line such as \"; " + listing.PointerLine + " s[6:7]\"."
	if first == trace.Absent {
		return "No load goes through a pair of SGPRs in which the kernarg pointer can arrive." + otherwise
	}
	pair := layout.RegisterRange("s", first, 2)
	if r.pointer != trace.Absent {
		return pair + " is the kernarg pointer, as the text says."
	}
	return fmt.Sprintf("%s is assumed to be the kernarg pointer, since line %d loads through it.", pair, code.Loads[0].Line) + otherwise
}

// layoutOnly has the name alone, since all else is code.
func (r *disassemblyReader) layoutOnly(i int, names *alias.Table) (string, Options, error) {
	return r.renamed(cmp.Or(r.functions[i].Name, unnamedKernel), names) + "\n", r.standIn(Name), nil
}
