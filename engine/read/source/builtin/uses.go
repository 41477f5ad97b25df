// Package builtin estimates what a kernel needs from its launch, by the built-ins that its body names.
package builtin

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/parse"
	"kernmap/engine/read/source/token"
)

// use is one built-in, in one dimension.
type use struct{ row, axis, line int }

// Uses is a set of built-ins, each with a line that names it.
type Uses []use

func (u *Uses) add(added use) bool {
	if slices.ContainsFunc(*u, func(known use) bool { return known.row == added.row && known.axis == added.axis }) {
		return false
	}
	*u = append(*u, added)
	return true
}

// WithUsual adds what nearly every kernel uses to find its index. It stands in for code that is not in the text.
func (u Uses) WithUsual(language ctype.Language, line int) Uses {
	u = slices.Clone(u)
	usual := &token.Cursor{Tokens: token.Scan(Usual(language))}
	for !usual.Done() {
		u.read(usual, func() int { return line })
	}
	return u
}

// Usual is the expression that WithUsual adds.
func Usual(language ctype.Language) string {
	if language == ctype.OpenCL {
		return "get_global_id(0)"
	}
	return "blockIdx.x * blockDim.x + threadIdx.x"
}

// Statements writes code that names the built-ins and does nothing else.
func (u Uses) Statements() string {
	var out strings.Builder
	for _, each := range u {
		b, axis := builtins[each.row], axisNames[each.axis:each.axis+1]
		out.WriteString(b.name + [...]string{
			noAxis: "()", allAxes: "()", member: "." + axis, argument: "(" + strconv.Itoa(each.axis) + ")", suffix: "_" + axis,
		}[b.axis] + "; ")
	}
	return out.String()
}

// read takes one token, and adds the built-in that it names, if any.
func (u *Uses) read(c *token.Cursor, line func() int) {
	before, word := c.Ahead(-1), c.Next().Text
	if word == "__shared__" && token.Holds([]token.Token{c.Ahead(-3), before, c.Peek()}, "extern") {
		u.add(use{row: find(dynamicShared), line: line()})
	}
	row := find(word)
	if row < 0 || before.Is(".", "->") {
		return
	}
	axis := -1
	switch syntax := builtins[row].axis; {
	case syntax == suffix:
		axis = strings.Index(axisNames, word[len(word)-1:])
	case syntax == member && c.Is(".") && len(c.Ahead(1).Text) == 1:
		axis = strings.Index(axisNames, c.Ahead(1).Text)
	case syntax == member:
	case !c.Is("("):
		return
	case syntax == argument && c.Ahead(2).Text == ")" && c.Ahead(1).Kind == token.Number:
		axis = strings.Index("012", c.Ahead(1).Text[:1])
	case syntax != argument:
		axis = 0
	}
	for each := range len(axisNames) {
		if axis < 0 || axis == each {
			u.add(use{row, each, line()})
		}
	}
}

// function is all the bodies of one name, since overloads are not told apart.
type function struct {
	bodies  []parse.Range
	uses    Uses
	callers []*function
	reached bool
}

// Scan gives the uses of each kernel's body and of the functions that it names, by where the body starts.
func Scan(file *parse.File) map[int]Uses {
	named := map[string]*function{}
	for _, f := range file.Functions {
		named[f.Name] = cmp.Or(named[f.Name], &function{})
		named[f.Name].bodies = append(named[f.Name].bodies, f.Body)
	}
	kernels := map[int]*function{}
	var reached []*function
	for _, k := range file.Kernels {
		if kernels[k.Body.Start] == nil {
			kernels[k.Body.Start] = &function{bodies: []parse.Range{k.Body}}
			reached = append(reached, kernels[k.Body.Start])
		}
	}
	indirect := indirectNames(file)
	for i := 0; i < len(reached); i++ {
		reached = append(reached, reached[i].scan(file, named, indirect)...)
	}
	// A function's uses only grow, and there are few built-ins, so each call is visited a bounded number of times.
	for changed := reached; len(changed) > 0; changed = changed[1:] {
		for _, caller := range changed[0].callers {
			if caller.inherit(changed[0]) {
				changed = append(changed, caller)
			}
		}
	}
	uses := make(map[int]Uses, len(kernels))
	for start, k := range kernels {
		uses[start] = k.uses
	}
	return uses
}

// scan reads a function's own uses, and gives the callees that nothing had reached before.
func (f *function) scan(file *parse.File, named map[string]*function, indirect map[string]bool) (reached []*function) {
	for _, body := range f.bodies {
		c := &token.Cursor{Tokens: file.Tokens[body.Start:body.Stop]}
		line := func() int { return file.Places.Line(c.Ahead(-1)) }
		for !c.Done() {
			if c.Peek().Kind != token.Word {
				c.Next()
				continue
			}
			if callee := named[c.Peek().Text]; callee != nil && (len(callee.callers) == 0 || callee.callers[len(callee.callers)-1] != f) {
				callee.callers = append(callee.callers, f)
				if !callee.reached {
					callee.reached, reached = true, append(reached, callee)
				}
			}
			if atIndirectCall(c, indirect) {
				f.uses.add(use{row: find(throughPointer), line: file.Places.Line(c.Peek())})
			}
			f.uses.read(c, line)
		}
	}
	return reached
}

func (f *function) inherit(callee *function) (grew bool) {
	for _, each := range callee.uses {
		grew = f.uses.add(each) || grew
	}
	return grew
}
