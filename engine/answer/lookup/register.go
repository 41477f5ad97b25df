package lookup

import (
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
)

// registers is a run of registers, or some bytes of one.
type registers struct {
	layout.Register
	// firstByte and endByte count from the first register.
	firstByte, endByte int
}

// parseRegisters reads "s9", "s[4:5]", "v0", "ttmp9", and the bits of one SGPR: "s8[23:16]".
func parseRegisters(text string) (r registers, ok bool) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "$"), " ", "")
	rest := strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz")
	r.File = strings.TrimSuffix(text[:len(text)-len(rest)], "gpr")
	if r.File != "s" && r.File != "v" && r.File != "ttmp" {
		return r, false
	}
	single, bracket, hasBracket := strings.Cut(rest, "[")
	bracket, closed := strings.CutSuffix(bracket, "]")
	left, right, isPair := strings.Cut(bracket, ":")
	if !isPair {
		right = left
	}
	ok = hasBracket == closed
	number := func(digits string) int {
		n, err := strconv.ParseUint(digits, 10, 10)
		ok = ok && err == nil
		return int(n)
	}
	if single == "" {
		r.First = number(left)
		r.Count = number(right) - r.First + 1
	} else {
		r.First, r.Count = number(single), 1
	}
	r.endByte = 4 * r.Count
	if single != "" && hasBracket {
		r.firstByte, r.endByte = number(right)/8, number(left)/8+1
	}
	return r, ok && r.firstByte < r.endByte && r.endByte <= 4*r.Count
}

func entryRegisters(l *layout.Layout) []layout.Register {
	return slices.Concat(l.UserSGPRs, l.SystemSGPRs, l.TTMPs, l.VGPRs)
}

// findRegisterOrName prefers the register to an argument that is named like one.
func (r *Result) findRegisterOrName(wanted registers, query string) error {
	err := r.findRegisters(wanted)
	if err != nil && r.findLoadedInto(wanted) {
		err = nil
	}
	switch {
	case NamesOf(r.searched).Exact(query) == nil:
	case err != nil:
		return r.findName(query)
	default:
		r.Notes = append(r.Notes, diag.Notef(diag.AlsoAName, "An argument is named `%s` too. Look up `%%%s` for that.", query, query))
	}
	return err
}

func (r *Result) findRegisters(wanted registers) error {
	l := r.searched
	if !l.HasRegisters {
		return notFound("the input has no kernel descriptor, so its registers are not known").Try("Look up an offset or a name.")
	}
	var before, after []string
	for _, register := range entryRegisters(l) {
		if register.File != wanted.File || register.First >= wanted.First+wanted.Count || register.First+register.Count <= wanted.First {
			continue
		}
		r.Registers = append(r.Registers, register)
		if name := describe(register, wanted); register.File == "s" && register.First < l.Preload.FirstSGPR {
			before = append(before, name)
		} else {
			after = append(after, name)
		}
	}
	if wanted.File == "s" {
		start := l.Preload.Start() + 4*(wanted.First-l.Preload.FirstSGPR)
		r.addBytes(max(start+wanted.firstByte, l.Preload.Start()), min(start+wanted.endByte, l.Preload.End()))
	}
	for _, match := range r.Matches {
		name := match.Label
		if match.Preloaded != wanted.String() && !match.isFiller() {
			name += " (" + match.Preloaded + ")"
		}
		before = append(before, name)
	}
	if before == nil && after == nil {
		return notFound("the launch puts nothing in %s", wanted).Try("If the code loads it, paste that `s_load` line.")
	}
	r.holding = "At entry " + wanted.String() + " holds " + phrase(append(before, after...))
	r.Summary = r.holding + "."
	r.noteDoubt()
	return nil
}

func describe(register layout.Register, wanted registers) string {
	name := register.Name
	switch {
	case name == layout.UnusedSGPRs:
		return "nothing"
	case register.Maybe:
		return name + ", if the kernel needs scratch"
	case register.String() != wanted.String():
		return name + " (" + register.String() + ")"
	}
	return name
}

func (r *Result) noteDoubt() {
	if doubt, ok := r.searched.Doubt(layout.TopicRegisters); ok {
		r.Notes = append(r.Notes, diag.Warnf(diag.RegistersInDoubt, "The registers are %s. ", doubt.Certainty).Then(doubt.Prose()))
	}
}

// checkBase refuses an address whose base is known not to be the kernarg pointer at entry.
func (r *Result) checkBase(base registers, offset int) error {
	l := r.searched
	pointer, has := l.UserSGPR(layout.KernargSegmentPtr)
	_, inDoubt := l.Doubt(layout.TopicRegisters)
	switch {
	case has && pointer.String() == base.String():
		r.noteDoubt()
	case !l.HasRegisters || inDoubt:
		r.Notes = append(r.Notes, diag.Warnf(diag.BaseAssumed, "The input does not decide the registers, so `%s` is only assumed to be the kernarg pointer.", base))
	case !has:
		return notFound("this kernel gets no kernarg pointer, so the address is not in its segment")
	default:
		holds := ""
		if atEntry := (&Result{searched: l}); atEntry.findRegisters(base) == nil {
			holds = ". " + atEntry.holding
		}
		return diag.Errorf(diag.NotKernargBase, "the base is `%s`, but the kernarg pointer arrives in `%s`%s", base, pointer, holds).
			Try("Check the GPU and LLVM release. If the code copied the pointer there, look up %#x; if it is the implicit-argument pointer, +%d.", offset, offset)
	}
	return nil
}
