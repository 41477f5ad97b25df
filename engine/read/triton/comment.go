package triton

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Signature travels as comments after the kernel's text, so that the editor and links need nothing else.
// Links hold these lines, so every release must read them.
const (
	commentMark = "; triton: "
	unknown     = "?"
)

// Comments spells the signature, for the end of IR or assembly.
func (s *Signature) Comments() string {
	var out strings.Builder
	line := func(key string, words ...string) {
		if len(words) > 0 && words[0] != "" {
			fmt.Fprintf(&out, "%s%s %s\n", commentMark, key, strings.Join(words, " "))
		}
	}
	out.WriteString("\n")
	line("kernel", s.Kernel)
	line("gpu", s.GPU)
	for _, a := range s.Arguments {
		line("argument", cmp.Or(a.Name, unknown), cmp.Or(a.Type, unknown))
	}
	line("scratch", strconv.Itoa(s.Scratch))
	line("constexpr", s.Constexpr...)
	line("specialised", s.Specialised...)
	return out.String()
}

// FromComments reads what Comments wrote, by kernel. It passes over lines that it does not know.
func FromComments(text string) map[string]*Signature {
	start := strings.Index(text, commentMark)
	if start < 0 {
		return nil
	}
	all, s := map[string]*Signature{}, &Signature{}
	for line := range strings.Lines(text[start:]) {
		rest, isOurs := strings.CutPrefix(strings.TrimSpace(line), commentMark)
		if !isOurs {
			continue
		}
		words := strings.Fields(rest)
		if len(words) < 2 {
			continue
		}
		if words[0] == "kernel" {
			s = &Signature{Kernel: words[1]}
			all[s.Kernel] = s
		}
		s.take(words[0], words[1:])
	}
	return all
}

func (s *Signature) take(key string, words []string) {
	switch key {
	case "gpu":
		s.GPU = words[0]
	case "argument":
		s.Arguments = append(s.Arguments, Argument{Name: asName(words[0]), Type: asType(words[len(words)-1])})
	case "scratch":
		n, _ := strconv.Atoi(words[0]) // a wrong count fails Check
		s.Scratch = min(max(n, 0), len(ScratchNames))
	case "constexpr":
		s.Constexpr = slices.DeleteFunc(words, isNoName)
	case "specialised":
		s.Specialised = slices.DeleteFunc(words, isNoName)
	}
}
