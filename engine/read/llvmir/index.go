package llvmir

import "strings"

// bodyIndex is what one quick pass over a body notes. Every int is an offset in the text.
type bodyIndex struct {
	start, end int
	cut        bool
	branches   bool
	globals    []globalUse
	allocas    []int
	labels     []int
	// casts point just past each "addrspacecast".
	casts         []int
	indirectCalls []int

	// These say how llc will treat the body, and are set once the module is read.
	isInlined, mayBeUnoptimised bool
	// reach has an entry for each block, and folds one for each value behind a branch. Both are made on demand.
	reach []reach
	folds map[string]bool
}

type globalUse struct {
	*entity
	at     int
	called bool
}

// bodyStops marks the bytes at which the pass has anything to do.
var bodyStops = [256]bool{'\n': true, '%': true, '@': true, ';': true, '"': true, '{': true, '}': true, '(': true, '/': true}

// indexBody goes from after the opening brace to the closing one, or to where the body is cut short.
func (r *reader) indexBody(f *function, start int) int {
	b := &f.body
	b.start, b.cut = start, true
	src := r.src
	at, inside := r.indexLine(b, start)
	for depth := 1; inside; {
		for at < len(src) && !bodyStops[src[at]] {
			at++
		}
		if at >= len(src) {
			break
		}
		switch src[at] {
		case '\n':
			at, inside = r.indexLine(b, at+1)
		case '%':
			at = r.indexLocal(b, at)
		case '@':
			at = r.indexGlobal(f, at)
		case '(':
			if before := src[at-1]; before != 'e' {
				r.indexParenthesis(b, at)
			}
			at++
		case '"':
			at = r.stringEnd(at)
		case ';':
			at = r.lineEnd(at)
		case '/':
			at = max(at+1, r.skipSpace(at)-1)
		case '{':
			depth, at = depth+1, at+1
		case '}':
			depth, at = depth-1, at+1
			if depth == 0 {
				b.cut, inside = false, false
			}
		}
	}
	b.end = at
	return at
}

// indexLine looks at the start of a line, and reports whether it is still part of the body.
func (r *reader) indexLine(b *bodyIndex, at int) (next int, inside bool) {
	at = r.skipBlanks(at)
	switch c := r.byteAt(at); {
	case c == '%':
		return at, true
	case c == '#':
		// A debug record names values without using them.
		return r.lineEnd(at), true
	case r.startsEntity(at):
		return at, false
	}
	end := r.identifierEnd(at)
	if r.byteAt(end) == ':' {
		b.labels = append(b.labels, at)
		return end, true
	}
	switch r.src[at:end] {
	case "br", "switch", "invoke", "callbr", "indirectbr":
		b.branches = true
		fallthrough
	case "store", "call", "tail", "musttail", "notail", "ret", "fence", "unreachable", "load", "atomicrmw", "cmpxchg":
		r.uses.instructions = append(r.uses.instructions, int32(at))
	}
	return end, true
}

func (r *reader) indexLocal(b *bodyIndex, at int) int {
	end := r.identifierEnd(at + 1)
	r.uses.add(b.start, key(r.src[at+1:end]), at)
	after := r.skipBlanks(end)
	if r.byteAt(after) != '=' {
		if r.byteAt(end) == '(' {
			b.indirectCalls = append(b.indirectCalls, at)
		}
		return end
	}
	r.uses.instructions = append(r.uses.instructions, int32(at))
	opcode := r.skipBlanks(after + 1)
	switch rest := r.src[opcode:]; {
	case strings.HasPrefix(rest, "alloca "):
		b.allocas = append(b.allocas, at)
	case strings.HasPrefix(rest, "addrspacecast "):
		b.casts = append(b.casts, opcode+len("addrspacecast"))
	}
	return opcode
}

func (r *reader) indexGlobal(f *function, at int) int {
	end := r.identifierEnd(at + 1)
	name := r.src[at:end]
	if strings.HasPrefix(name, "@llvm.dbg.") {
		return r.lineEnd(end)
	}
	b, e := &f.body, r.symbol(name)
	called := r.byteAt(r.skipBlanks(end)) == '('
	// Of an intrinsic one call is enough, unless its result is followed.
	_, isBase := baseOf(e.name)
	isRepeat := called && e.lastCaller == f && strings.HasPrefix(e.name, "llvm.")
	if !isRepeat || isBase {
		b.globals = append(b.globals, globalUse{e, at, called})
	}
	if called {
		e.lastCaller = f
	}
	return end
}

// indexParenthesis finds constant casts, and calls of anything but a plain name.
func (r *reader) indexParenthesis(b *bodyIndex, at int) {
	before := r.src[b.start:at]
	switch {
	case strings.HasSuffix(before, "addrspacecast ") || strings.HasSuffix(before, "addrspacecast"):
		b.casts = append(b.casts, at+1)
	case strings.HasSuffix(before, ")"):
		// With typed pointers a function is called through a bitcast of its name.
		if n := len(b.globals); n > 0 && r.line(b.globals[n-1].at) == r.line(at) {
			b.globals[n-1].called = true
			return
		}
		fallthrough
	case strings.HasSuffix(before, " null") || strings.HasSuffix(before, " undef") || strings.HasSuffix(before, " poison"):
		b.indirectCalls = append(b.indirectCalls, at)
	}
}
