package llvmir

import (
	"slices"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
)

// callSite is a call instruction, parsed up to its first argument.
type callSite struct {
	// callee is nil for inline assembly and for a call through a pointer.
	callee  *entity
	returns string
}

// readCall reads on from the opcode. It leaves the scanner at the first argument.
func (r *reader) readCall() callSite {
	for !r.startsType() && r.tok.kind == word {
		r.next()
		r.skipParentheses()
	}
	site := callSite{returns: r.parseType().String()}
	if r.tok.kind == global {
		site.callee = r.symbol(r.tok.text)
	}
	for r.tok.kind != endOfText && r.next().text != "(" {
		continue
	}
	return site
}

// argument is one operand of a call: its type, and the last token of its value.
type argument struct {
	spelling string
	value    token
}

func (r *reader) readArguments() []argument {
	var arguments []argument
	for !r.accept(")") {
		a := argument{spelling: r.parseType().String()}
		for depth := 0; depth > 0 || r.tok.text != "," && r.tok.text != ")"; {
			if r.tok.kind == endOfText || r.atEntity() {
				r.unexpected(`")"`, "")
			}
			a.value = r.next()
			depth += nesting(a.value)
		}
		r.accept(",")
		arguments = append(arguments, a)
	}
	return arguments
}

func nesting(t token) int {
	switch t.text {
	case "(", "{", "[", "<":
		return 1
	case ")", "}", "]", ">":
		return -1
	}
	return 0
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
	if isLibraryPrintf && !r.module.isOpenMP && !r.isNoBuiltin(b, use) {
		r.module.Printf = true
		_ = diag.Catch(func() {
			r.instructionAt(b, use.at)
			r.readCall()
			if arguments := r.readArguments(); len(arguments) > 0 {
				call.NoFormat = slices.Contains([]string{"undef", "poison", "null"}, arguments[0].value.text)
			}
		})
	}
	return call
}

// readCallAttributes reads on from a call's opcode. The site is a function that holds the call's own attributes.
func (r *reader) readCallAttributes() (callee *entity, site *function) {
	site = &function{}
	_ = diag.Catch(func() {
		callee = r.readCall().callee
		r.readArguments()
		for !r.startsLine() && (r.tok.kind == group || r.tok.kind == word) {
			if r.tok.kind == group {
				site.groups = append(site.groups, r.next())
			} else {
				r.readFunctionAttribute(&site.Attrs, &site.Without)
			}
		}
	})
	r.resolveAttributes(site)
	return callee, site
}

// isNoBuiltin reports whether a call or its callee has the attribute that keeps passes from knowing a library function.
func (r *reader) isNoBuiltin(b *bodyIndex, use globalUse) bool {
	r.instructionAt(b, use.at)
	_, site := r.readCallAttributes()
	onCallee := use.function != nil && use.function.HasAttr("nobuiltin")
	return (onCallee || site.HasAttr("nobuiltin")) && !site.HasAttr("builtin")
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
	f, matches := use.function, true
	if f.Fault != nil || f.Variadic {
		return false
	}
	_ = diag.Catch(func() {
		r.instructionAt(b, use.at)
		site, arguments := r.readCall(), r.readArguments()
		matches = site.returns == f.Return.String() && len(arguments) == len(f.Params)
		for i := 0; matches && i < len(arguments); i++ {
			matches = arguments[i].spelling == f.Params[i].Type.String()
		}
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
