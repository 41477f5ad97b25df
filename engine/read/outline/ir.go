package outline

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"kernmap/engine/read/paste"
)

var irToken = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[%@]?"[^"\n]*"|[%@#!]?[\w.$-]+|;.*|\S`) })

func irWords(text string) words {
	return slices.DeleteFunc(irToken().FindAllString(text, -1), func(word string) bool { return word[0] == ';' })
}

func readIR(f *File, stretches []paste.Stretch) {
	for hunk, stretch := range stretches {
		f.hunk = hunk
		lines := strings.Split(stretch.Text, "\n")
		if stretch.AfterGap {
			readIRLead(f, stretch.Heading, lines)
		}
		for i := 0; i < len(lines); i++ {
			line := strings.TrimSpace(lines[i])
			switch {
			case strings.HasPrefix(line, "define") || strings.HasPrefix(line, "declare"):
				w, last := irStatement(lines, i)
				if at := slices.IndexFunc(w, isGlobal); at >= 0 && isIRKernel(w[:at]) {
					d := irKernel(w[at], w[min(at+2, len(w)):])
					d.Line, d.LastLine = stretch.Line+i+1, stretch.Line+last+1
					f.add(d)
				}
				i = last
			case strings.HasPrefix(line, "%") && strings.Contains(line, "= type"):
				var w words
				w, i = irStatement(lines, i)
				f.add(Declaration{Role: Definition, Name: w[0], Text: w.String(), Uses: w.names()})
			case strings.HasPrefix(line, "target datalayout"):
				readDataLayout(f, line)
			case strings.HasPrefix(line, "target "):
				f.add(Declaration{Role: Setting, Name: "the target " + irWords(line).at(1), Text: irWords(line).String()})
			case strings.HasPrefix(line, "attributes "), strings.Contains(line, "_code_object_version"):
				f.add(Declaration{Role: Entry, Name: "an attribute group or module flag", Text: entryAttributes(irWords(line))})
			}
		}
	}
}

// readDataLayout keeps the sizes of pointers into the address spaces from 10 on, which tell one release's
// own layout from another's. The rest moves nothing, since llc replaces the line.
func readDataLayout(f *File, line string) {
	for item := range strings.SplitSeq(strings.Trim(irWords(line).last(), `"`), "-") {
		space, _, _ := strings.Cut(item, ":")
		if len(space) >= len("p10") && space[0] == 'p' {
			f.add(Declaration{Role: Setting, Name: "the size of a pointer in the data layout", Text: item})
		}
	}
}

func isGlobal(word string) bool { return word[0] == '@' }

func isIRKernel(head words) bool { return head.has("amdgpu_kernel", "spir_kernel", "cc91") }

// irStatement reads on from a line until its brackets are closed, but for that of a body.
func irStatement(lines []string, first int) (w words, last int) {
	depth := 0
	for last = first; last < len(lines); last++ {
		line := irWords(lines[last])
		w = append(w, line...)
		for _, word := range line {
			depth += nesting(word)
			closesParameters := word == ")" && depth == 0 && w[:1].has("define", "declare")
			if closesParameters && slices.ContainsFunc(w, isGlobal) {
				return w, last
			}
		}
		if depth <= 0 && (w.at(0) != "define" || w.has("(")) {
			break
		}
	}
	return w, min(last, len(lines)-1)
}

// irKernel reads a signature from after its opening parenthesis.
func irKernel(symbol string, rest words) Declaration {
	end := slices.Concat(words{"("}, rest).closing(0) - 1
	d := Declaration{Role: Kernel, Name: strings.Trim(symbol, `@"`), Cut: end == len(rest)}
	if !d.Cut {
		d.Attributes = entryAttributes(rest[end:])
	}
	for _, w := range rest.list() {
		p := Parameter{Preloaded: w.has("inreg")}
		if len(w) > 1 && w.last()[0] == '%' {
			p.Name, w = strings.Trim(w.last(), `%"`), w[:len(w)-1]
		}
		if strings.Trim(p.Name, "0123456789") == "" {
			p.Name = ""
		}
		p.Type, p.Basic = irType(w)
		d.Parameters, d.Uses = append(d.Parameters, p), append(d.Uses, w.names()...)
	}
	return d
}

// irType spells a parameter without the attributes that leave it where it is.
func irType(w words) (spelling string, basic bool) {
	end := 1
	switch {
	case w.has("byref", "byval"):
		return w.without("inreg", "noundef", "readonly", "nocapture", "noalias").String(), false
	case nesting(w.at(0)) > 0:
		end = w.closing(0) + 1
	case w.at(1) == "addrspace":
		return strings.Replace(strings.Join(w[:min(5, len(w))], ""), "addrspace", " addrspace", 1), false
	}
	return w[:min(end, len(w))].String(), end == 1 && w.at(0) != "ptr" && !strings.HasPrefix(w.at(0), "%")
}

// entryAttributes keeps what can decide hidden arguments or registers.
func entryAttributes(w words) string {
	var kept words
	for i, word := range w {
		switch {
		case word[0] == '#', strings.HasPrefix(word, `"amdgpu-no-`):
			kept = append(kept, word)
		case strings.HasPrefix(word, `"target-`), strings.Contains(word, "implicitarg"), strings.Contains(word, "_code_object_version"):
			kept = append(kept, w[i:min(i+4, len(w))]...)
		}
	}
	return kept.String()
}

// readIRLead reads the parameters that a hunk starts with, where it starts inside a signature.
func readIRLead(f *File, heading string, lines []string) {
	head := irWords(heading)
	isFunction := head.has("define", "declare")
	isLabel := !isFunction && strings.Contains(heading, ":")
	if isLabel || isFunction && !isIRKernel(head) {
		return
	}
	var list words
	for _, line := range lines {
		w := irWords(line)
		if len(w) > 0 && !startsIRType(w) {
			break
		}
		list = append(list, w...)
		if w.last() == "{" {
			break
		}
	}
	if len(list) == 0 {
		return
	}
	d := irKernel(nameless, list)
	if at := slices.IndexFunc(head, isGlobal); at >= 0 && isFunction {
		d.Name = strings.Trim(head[at], `@"`)
	}
	d.Cut, d.Unsure = true, !isFunction
	f.add(d)
}

// startsIRType tells a line of parameters from an instruction, a label or a case of a switch.
func startsIRType(w words) bool {
	first := w[0]
	isInteger := len(first) > 1 && first[0] == 'i' && strings.Trim(first[1:], "0123456789") == ""
	isAggregate := first[0] == '%' || nesting(first) > 0
	isType := isInteger || isAggregate || words{"ptr", "half", "bfloat", "float", "double", ")", ","}.has(first)
	return isType && w.at(1) != "=" && !w.has("label")
}
