package llvmir

import (
	"math"
	"slices"
	"strings"

	"github.com/llir/llvm/ir/types"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
)

// callSite is a call instruction.
type callSite struct {
	// at is the offset after its opcode.
	at int
	// callee is nil for inline assembly and for a call through a pointer.
	callee    *entity
	returns   types.Type
	arguments []item
	// own is a function that holds the call's own attributes.
	own function
	// isWhole is false where the call cannot be read to the end of its arguments.
	isWhole bool
}

// readCall reads on from the opcode, as far as it can.
func (r *reader) readCall() *callSite {
	// Each of thousands of arguments can lead here.
	if r.lastCall != nil && r.lastCall.at == r.tok.start {
		return r.lastCall
	}
	site := &callSite{at: r.tok.start}
	r.lastCall = site
	_ = diag.Catch(func() {
		r.skipToType()
		site.returns = r.parseType()
		if r.tok.kind == global {
			site.callee = r.symbol(r.tok.text)
		}
		for r.tok.kind != endOfText && r.next().text != "(" {
			continue
		}
		site.arguments, site.isWhole = r.readItems(math.MaxInt)
		for !r.startsLine() && (r.tok.kind == group || r.tok.kind == word) {
			r.readFunctionAttribute(&site.own)
		}
	})
	r.resolveAttributes(&site.own)
	return site
}

// callAt reads the call that holds an offset.
func (r *reader) callAt(b *bodyIndex, at int) *callSite {
	r.instructionAt(b, at)
	return r.readCall()
}

// has reports whether the call or its callee has an attribute.
func (site *callSite) has(attribute string) bool {
	return site.own.HasAttr(attribute) || site.calledFunction().HasAttr(attribute)
}

// calledFunction is empty where the callee is not a function of the module.
func (site *callSite) calledFunction() *function {
	if site.callee == nil || site.callee.function == nil {
		return &function{}
	}
	return site.callee.function
}

func (r *reader) resolveCall(b *bodyIndex, use globalUse) kernel.Call {
	call := kernel.Call{Name: use.name, Line: r.line(use.at)}
	callee := use.entity
	for hops := 0; callee != nil && callee.function == nil && hops < 16; hops++ {
		callee = r.variable(callee).aliasee
	}
	if callee != nil && callee.function != nil {
		call.Callee = &callee.function.Function
		call.Inlined = callee == use.entity && callee.function.isInlined() && r.matchesSignature(b, use)
	}
	// llc binds an OpenCL-style printf to the printf buffer, and adds !llvm.printf.fmts itself.
	isLibraryPrintf := use.name == "printf" && (use.function == nil || !use.function.defined)
	if !isLibraryPrintf || r.module.isOpenMP {
		return call
	}
	if site := r.callAt(b, use.at); !site.has("nobuiltin") || site.own.HasAttr("builtin") {
		r.module.Printf = true
		call.NoFormat = len(site.arguments) > 0 && slices.Contains([]string{"undef", "poison", "null"}, site.arguments[0].text)
	}
	return call
}

// isRealCallee reports whether a call of this name is one in the machine code.
func (e *entity) isRealCallee() bool {
	if e == nil || strings.HasPrefix(e.name, "llvm.") {
		return false
	}
	return e.function == nil || !e.function.isInlined()
}

func (f *function) isInlined() bool { return f.defined && f.HasAttr("alwaysinline") }

// matchesSignature reports whether a call has its callee's type, without which it is not inlined.
func (r *reader) matchesSignature(b *bodyIndex, use globalUse) bool {
	f, site := use.function, r.callAt(b, use.at)
	if f.Fault != nil || f.Variadic {
		return false
	}
	matches := true // where the call cannot be read
	_ = diag.Catch(func() {
		hasType := func(argument item, p kernel.Param) bool {
			r.seek(argument.from)
			return r.parseType().String() == p.Type.String()
		}
		matches = !site.isWhole || site.returns.String() == f.Return.String() && slices.EqualFunc(site.arguments, f.Params, hasType)
	})
	return matches
}

// resolveIndirectCalls lists the functions that the calls through pointers can reach, if the body alone tells.
func (r *reader) resolveIndirectCalls(b *bodyIndex, body *kernel.Body) {
	const maxValues = 32
	if len(b.indirectCalls) == 0 {
		return
	}
	body.IndirectCall = r.line(b.indirectCalls[0])
	var pending []token
	for _, at := range b.indirectCalls {
		r.seek(at)
		pending = append(pending, r.tok)
	}
	var targets []kernel.Call
	for i := 0; i < len(pending); i++ {
		value := pending[i]
		if value.kind == global && r.symbol(value.text).function != nil {
			callee := r.symbol(value.text).function
			targets = append(targets, kernel.Call{Name: callee.Name, Callee: &callee.Function, Line: body.IndirectCall})
			continue
		}
		sources, viaStack := r.sourcesOf(b, value)
		pending = append(pending, sources...)
		if sources == nil || len(pending) > maxValues {
			return
		}
		body.TargetsViaStack = body.TargetsViaStack || viaStack
	}
	body.IndirectTargets = targets
}
