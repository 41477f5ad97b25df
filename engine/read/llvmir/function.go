package llvmir

import (
	"strconv"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/read/lex"
)

// function is a kernel.Function with what is needed until its module is resolved.
type function struct {
	kernel.Function
	defined bool
	// paramTypes and paramNames match Params. A nameless parameter has its number as its name.
	paramTypes  []token
	paramNames  []string
	groups      []string
	attachments []attachment
	// listStart is the offset after the parameters' opening parenthesis, and signatureEnd that after the last attribute or attachment.
	listStart, signatureEnd int
	body                    bodyIndex
}

// hasLayout is false for the declaration of a callee.
func (f *function) hasLayout() bool { return f.defined || f.IsKernel() }

// readFunction reads from "define" or "declare", and gives the offset after the function.
func (r *reader) readFunction() int {
	start := r.tok
	f := &function{defined: start.text != "declare"}
	if start.text != "amdgpu_kernel" {
		r.next()
	}
	var name token
	f.Fault = diag.Catch(func() {
		name = r.readPrefix(f)
		r.readParams(f)
		r.readSuffix(f)
	})
	if f.Fault != nil {
		r.skipToBody(start.start)
		if name.text == "" {
			name, f.Span = token{text: "@(line " + strconv.Itoa(r.line(start.start)) + ")"}, r.span(start)
		}
	}
	r.spent.functions, r.spent.parameters = r.spent.functions+1, r.spent.parameters+len(f.Params)
	f.signatureEnd = r.previousEnd
	r.addFunction(f, name)
	if f.defined && r.tok.text == "{" {
		return r.indexBody(f, r.tok.end())
	}
	f.body.cut = true
	return max(r.previousEnd, start.end())
}

func (r *reader) addFunction(f *function, name token) {
	if earlier := r.symbol(name.text).function; earlier != nil && earlier.defined {
		if !f.defined {
			return
		}
		r.startModule(r.module)
	}
	e := r.symbol(name.text)
	e.function, f.Name = f, e.name
	r.module.functions = append(r.module.functions, f)
}

// skipToBody recovers from a fault in a signature: it stops at a brace that ends a line, or at the next entity.
func (r *reader) skipToBody(from int) {
	r.seek(from)
	for r.next(); !r.atFragmentEnd(); r.next() {
		if after := r.byteAt(r.skipBlanks(r.tok.end())); r.tok.text == "{" && (after == '\n' || after == ';') {
			return
		}
	}
}

// readPrefix reads linkage, convention and return type, and returns the name.
func (r *reader) readPrefix(f *function) token {
	for r.tok.kind != global {
		switch {
		case r.tok.kind == metadata:
			r.readAttachment(f)
		case f.Return == nil && r.startsType():
			f.Return = r.parseType()
		case f.Return == nil && r.tok.kind == word && !r.atFragmentEnd():
			r.readPrefixWord(f)
		case f.Return == nil && (r.tok.kind == quoted || r.tok.text == "="):
			r.next()
		default:
			r.unexpected("the function's name", "Write: define amdgpu_kernel void @name(")
		}
	}
	if f.Return == nil {
		r.unexpected("a return type", "A kernel returns void.")
	}
	f.Span = r.span(r.tok)
	return r.next()
}

func (r *reader) readPrefixWord(f *function) {
	text := r.next().text
	if text == "cc" {
		text += r.next().text
	}
	switch text {
	case "amdgpu_kernel", "cc91":
		f.Convention = kernel.AMDGPUKernel
	case "spir_kernel", "cc76":
		f.Convention = kernel.SPIRKernel
	case "ptx_kernel", "ptx_device", "cc71", "cc72":
		f.Convention = kernel.Foreign
	case "weak", "weak_odr", "linkonce", "linkonce_odr", "available_externally":
		f.Replaceable = true
	default:
		if lex.StartsWithAny(text, "amdgpu_vs", "amdgpu_ls", "amdgpu_hs", "amdgpu_es", "amdgpu_gs", "amdgpu_ps", "amdgpu_cs", "amdgpu_gfx") {
			f.Convention = kernel.Graphics
		}
		r.skipParentheses()
	}
}

func (r *reader) readParams(f *function) {
	if r.tok.text != "(" {
		r.unexpected(`"("`, "The parameter list follows the name.")
	}
	if !f.hasLayout() {
		r.skipParentheses()
		return
	}
	f.listStart = r.next().end()
	for number := 0; !r.accept(")"); {
		if len(f.Params) > 0 && !r.accept(",") {
			r.unexpected(`"," or ")"`, "Separate parameters with commas, and close the list.")
		}
		if !f.IsKernel() && r.accept("...") {
			f.Variadic = true
			r.expect(")")
			return
		}
		if len(f.Params) == kernel.MaxParams {
			r.fail(r.tok, diag.Errorf(diag.TooLarge, "the function has more than %d parameters", kernel.MaxParams))
		}
		number = r.readParam(f, number)
	}
}

// readParam takes and returns the number that the next nameless parameter gets.
func (r *reader) readParam(f *function, number int) int {
	first := r.tok
	p := kernel.Param{Start: first.start, Number: number, Type: r.parseType()}
	first.text = r.src[first.start:r.previousEnd]
	for r.atWordOrString() && !r.startsType() {
		r.readParamAttribute(f, &p)
	}
	name, place := strconv.Itoa(number), first
	if r.tok.kind == local {
		place = r.next()
		name = place.text[1:]
	}
	if n, err := strconv.Atoi(name); err == nil && n >= 0 {
		p.Number, number = n, n+1
	} else {
		p.Name = unquote(name)
	}
	p.Span, p.End = r.span(place), r.previousEnd
	f.Params, f.paramTypes, f.paramNames = append(f.Params, p), append(f.paramTypes, first), append(f.paramNames, key(name))
	return number
}

// readSuffix reads attributes and metadata, up to the body or to whatever follows a bare signature.
func (r *reader) readSuffix(f *function) {
	for r.tok.text != "{" && r.tok.kind != endOfText {
		isNoAttribute := r.tok.kind == local || r.tok.kind == symbol
		followsSignature := r.startsLine() && (isNoAttribute || r.startsEntity(r.tok.start))
		if followsSignature || r.tok.text == "..." {
			return
		}
		switch r.tok.kind {
		case metadata:
			r.readAttachment(f)
		case word, quoted, group:
			if r.accept("personality") || r.accept("prefix") || r.accept("prologue") {
				r.skipConstant()
			} else {
				r.readFunctionAttribute(f)
			}
		default:
			r.unexpected("an attribute or the body", `Attributes look like #0 or "name"="value", and the body starts with {.`)
		}
	}
}

// skipConstant steps over a type and a value.
func (r *reader) skipConstant() {
	r.parseType()
	if r.tok.text == "{" {
		r.skipBetween("{", "}")
		return
	}
	r.next()
	r.skipParentheses()
}

// checkSignature faults a function with a parameter that has no size.
func (r *reader) checkSignature(f *function) {
	for i := 0; i < len(f.Params) && f.Fault == nil; i++ {
		f.Fault = r.checkSized(f.Params[i].Stored(), f.paramTypes[i])
	}
}
