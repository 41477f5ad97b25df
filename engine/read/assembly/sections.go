package assembly

import "strings"

// section is a part of the object. The zero section is .text, in which the assembler starts.
type section struct {
	name   string
	isData bool
}

// sections follows the section that statements go to. lastCode is the last that was not for data.
type sections struct {
	current, previous, lastCode section
	pushed                      []section
}

// follow reports whether a directive is one that chooses a section.
func (all *sections) follow(s statement) bool {
	name, flags, _ := strings.Cut(s.rest, ",")
	name = unquote(strings.TrimSpace(name))
	var next section
	switch s.keyword {
	case ".text":
	case ".rodata", ".data", ".bss":
		next = section{s.keyword, true}
	case ".previous":
		next = all.previous
	case ".pushsection":
		all.pushed = append(all.pushed, all.current)
		fallthrough
	case ".section":
		next = section{strings.TrimPrefix(name, ".text"), !strings.Contains(name, ".text") && !strings.Contains(flags, "x")}
	case ".popsection":
		if last := len(all.pushed) - 1; last >= 0 {
			next, all.pushed = all.pushed[last], all.pushed[:last]
		}
	default:
		return false
	}
	all.current, all.previous = next, all.current
	return true
}
