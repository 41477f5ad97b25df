package llvmir

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"kernmap/engine/hidden"
	"kernmap/engine/kernel"
)

var structName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%("[^"]*"|[-\w$.]+)`) })

// renameStructs gives the structs in a type's spelling their aliases.
func (s *skeleton) renameStructs(spelling string) string {
	if s.aliases == nil {
		return spelling
	}
	return structName().ReplaceAllStringFunc(spelling, func(name string) string { return "%" + s.aliases.Type(name) })
}

func (s *skeleton) paramName(p *kernel.Param) string {
	_, isSlot := hidden.Find(5, strings.TrimPrefix(p.Name, "_"+hidden.Prefix))
	switch {
	case p.Name == "":
		return "%" + strconv.Itoa(p.Number)
	case isSlot && p.Has(kernel.HiddenArgument):
		return "%" + p.Name
	}
	return "%" + Identifier(s.aliases.Argument(p.Name))
}

func (s *skeleton) openCL(info kernel.OpenCLInfo) *kernel.OpenCLInfo {
	info.Name, info.Type, info.BaseType = s.aliases.Argument(info.Name), s.aliases.Spelling(info.Type), s.aliases.Spelling(info.BaseType)
	return &info
}

// runLine renames the values of the flags that are not modelled, which can be files or functions.
func (s *skeleton) runLine() string {
	run := *s.module.RunLine
	run.NotApplied = nil
	for _, word := range s.module.RunLine.NotApplied {
		if at := strings.IndexAny(word, "=<"); at >= 0 && s.aliases != nil {
			word = word[:at] + "=" + s.aliases.Symbol(word[at+1:])
		}
		run.NotApplied = append(run.NotApplied, word)
	}
	return spellRunLine(&run)
}
