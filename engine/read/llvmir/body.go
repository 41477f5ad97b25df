package llvmir

import (
	"strings"

	"github.com/llir/llvm/ir/types"

	"kernmap/engine/diag"
	"kernmap/engine/irtype"
	"kernmap/engine/kernel"
)

// maxUseLines bounds the lines that are kept for one parameter.
const maxUseLines = 8

// resolveBody turns a body's index into its records.
func (r *reader) resolveBody(f *function) {
	b := &f.body
	body := &kernel.Body{Cut: b.cut, Branches: b.branches}
	f.Body = body
	if b.start == 0 {
		return
	}
	for i := range f.Params {
		p := &f.Params[i]
		for _, at := range r.usesOf(b, f.paramNames[i]) {
			if line, n := r.line(at), len(p.UsedOn); n == 0 || n < maxUseLines && p.UsedOn[n-1] != line {
				p.UsedOn = append(p.UsedOn, line)
			}
		}
	}
	r.resolveIndirectCalls(b, body)
	r.resolveGlobals(f)
	r.resolveCasts(b, body)
	// What llc removes of a callee bears on nothing unless it is inlined, and neither do its allocas.
	if !f.IsKernel() && !b.isInlined {
		return
	}
	r.resolveCallFates(b, body)
	for _, at := range b.allocas {
		if r.placeFate(b, at) != kernel.Goes {
			body.Allocas = append(body.Allocas, r.resolveAlloca(b, at))
		}
	}
}

// resolveCallFates gives each callee the fate of its call that is likeliest to stay.
func (r *reader) resolveCallFates(b *bodyIndex, body *kernel.Body) {
	fates := map[string]kernel.Fate{}
	for _, use := range b.globals {
		if !use.called || strings.HasPrefix(use.name, "llvm.") {
			continue
		}
		if fate, seen := fates[use.name]; !seen {
			fates[use.name] = r.callFate(b, use.at)
		} else if fate != kernel.Stays {
			fates[use.name] = min(fate, r.callFate(b, use.at))
		}
	}
	for i := range body.Calls {
		body.Calls[i].Fate = fates[body.Calls[i].Name]
	}
	if len(b.indirectCalls) > 0 {
		body.IndirectFate = kernel.Goes
	}
	for i := 0; i < len(b.indirectCalls) && body.IndirectFate != kernel.Stays; i++ {
		body.IndirectFate = min(body.IndirectFate, r.callFate(b, b.indirectCalls[i]))
	}
}

func (r *reader) resolveGlobals(f *function) {
	body := f.Body
	tracker := pointerTracker{reader: r, body: body, visits: map[placedName]int{}}
	called := map[*entity]bool{}
	for _, use := range f.body.globals {
		if !use.called {
			r.resolveMention(f, use)
			continue
		}
		if base, ok := baseOf(use.name); ok {
			tracker.followBase(&f.body, base, use.at)
		}
		if !called[use.entity] {
			called[use.entity] = true
			body.Calls = append(body.Calls, r.resolveCall(&f.body, use))
		}
	}
	tracker.finish()
}

func (r *reader) resolveMention(f *function, use globalUse) {
	if use.function != nil {
		use.function.AddressTaken, f.Body.NamesFunction = true, true
		return
	}
	body, v := f.Body, r.variable(use.entity)
	if v.inLDS && body.LDS == 0 {
		body.LDS = r.line(use.at)
	}
	if !v.isDynamicLDS || body.DynamicLDS != 0 && body.DynamicLDSFate == kernel.Stays {
		return
	}
	if fate := r.selectedFate(&f.body, use.at); body.DynamicLDS == 0 || fate < body.DynamicLDSFate {
		body.DynamicLDS, body.DynamicLDSFate = r.line(use.at), fate
	}
}

func (r *reader) resolveCasts(b *bodyIndex, body *kernel.Body) {
	for _, at := range b.casts {
		var from types.Type
		if diag.Catch(func() { r.seek(at); from = r.parseType() }) != nil {
			continue
		}
		from = irtype.Scalar(from)
		if irtype.IsPointerTo(from, irtype.Private) && body.PrivateCast == 0 {
			body.PrivateCast = r.line(at)
		} else if irtype.IsPointerTo(from, irtype.Local) && body.LocalCast == 0 {
			body.LocalCast = r.line(at)
		}
	}
}

func (r *reader) resolveAlloca(b *bodyIndex, at int) kernel.Alloca {
	alloca := kernel.Alloca{Line: r.line(at)}
	name, hasVariableCount := r.instructionAt(b, at).result, false
	_ = diag.Catch(func() {
		if size, err := r.sizer.Measure(r.parseType()); err == nil {
			alloca.Bytes = size.Bytes
		}
		hasVariableCount = r.accept(",") && r.startsType() && r.operand().kind == local
	})
	isPinned := hasVariableCount && r.valueFate(b, at) == kernel.Stays || r.pinsToStack(b, name)
	alloca.Stays = isPinned && r.placeFate(b, at) == kernel.Stays
	return alloca
}

// pinsToStack looks for a use of an alloca that rules out promotion. Finding none proves nothing.
func (r *reader) pinsToStack(b *bodyIndex, alloca string) bool {
	const maxPointers = 64
	pointers := []string{alloca}
	// Some releases promote an alloca that reaches a call through a cast, if the call does not capture it.
	wasCast := false
	for i := 0; i < len(pointers) && i < maxPointers; i++ {
		for _, use := range r.usesOf(b, pointers[i]) {
			switch in := r.instructionAt(b, use); in.opcode {
			case "getelementptr", "bitcast", "addrspacecast":
				pointers, wasCast = append(pointers, in.result), wasCast || in.opcode == "addrspacecast"
			case "load", "store":
				if r.tok.text == "volatile" && r.placeFate(b, use) == kernel.Stays {
					return true
				}
			case "call":
				if !wasCast && r.readCall().callee.isRealCallee() && r.callFate(b, use) == kernel.Stays {
					return true
				}
			}
		}
	}
	return false
}
