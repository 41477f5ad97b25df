package outline

import (
	"regexp"
	"strings"
	"sync"

	"kernmap/engine/read/paste"
)

var (
	argumentLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\.(args|offset|size|value_kind|name|kernarg_segment_\w+)"?\s*:|\.amdhsa_(kernel|kernarg_size)\b|` +
			`kernarg_segment_byte_size|^\.include\b|(?i)^(\.set\s+|\.equ\s+)\w*(arg|size|offset)\w*\s*,|^\w*(arg|size|offset)\w*\s*=`)
	})
	entryLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\.(amdhsa_user_sgpr|amdhsa_system_|amdhsa_code_object_version|amdgcn_target)`)
	})
	layoutFlag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\B-D( \w+=|\w+)[^\s"')]*|\B-f(no-)?(pack-struct|short-enums|short-wchar)[=\d]*|compile_definitions\([^)]*`)
	})
	pythonParameter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(def |\w+(, *\w+)*(: [^=]+)?(=.*)?,?$|\):)`) })
)

// readAssembly lists the lines that state arguments or registers.
func readAssembly(f *File, text string) {
	for line := range strings.Lines(text) {
		switch line = statementOf(line); {
		case !strings.ContainsAny(line, ".="), strings.HasPrefix(line, paste.Heading):
		case argumentLine().MatchString(line):
			f.add(Declaration{Role: Setting, Name: "a line that states a kernel's arguments", Text: line})
		case entryLine().MatchString(line):
			f.add(Declaration{Role: Entry, Name: "a directive of a kernel descriptor", Text: line})
		}
	}
}

// statementOf gives a line of assembly without its comment, and with single spaces.
func statementOf(line string) string {
	line, _, _ = strings.Cut(line, ";")
	line, _, _ = strings.Cut(line, "//")
	return strings.Join(strings.Fields(line), " ")
}

const compilerFlag = "a flag of the compiler"

// Flags lists the compiler's flags in a file of the build that can bear on a layout.
func (f *File) Flags() (flags []string) {
	for _, d := range f.Named(compilerFlag, Setting) {
		flags = append(flags, strings.Fields(d.Text)...)
	}
	return flags
}

// readOther looks in a file of any other language for what decides a layout: a compiler's flags, and Triton's signatures.
func readOther(f *File, stretches []paste.Stretch) {
	for _, stretch := range stretches {
		if !strings.HasSuffix(f.Name, ".yml") && !strings.HasSuffix(f.Name, ".yaml") {
			for _, flag := range layoutFlag().FindAllString(stretch.Text, -1) {
				flag = strings.Replace(flag, "-D ", "-D", 1)
				if !strings.HasPrefix(flag, "-DCMAKE_") { // CMake's own variables reach no source
					f.add(Declaration{Role: Setting, Name: compilerFlag, Text: flag})
				}
			}
		}
		if strings.Contains(stretch.Text, "@triton.jit") || strings.Contains(stretch.Text, " tl.") {
			readTriton(f, stretch)
		}
	}
}

func readTriton(f *File, stretch paste.Stretch) {
	name := func(line string) string { return "the Triton function " + irWords(line).at(1) }
	current, decorated := "", stretch.AfterGap
	if strings.HasPrefix(stretch.Heading, "def ") && strings.HasSuffix(stretch.Heading, "(") {
		current = name(stretch.Heading)
	}
	for line := range strings.Lines(stretch.Text) {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "def ") && decorated {
			current = name(line)
		}
		decorated = strings.HasPrefix(line, "@") && strings.Contains(line, ".jit")
		if current == "" || line == "" {
			continue
		}
		if pythonParameter().MatchString(line) && !strings.Contains(line, " = ") {
			f.add(Declaration{Role: Switch, Name: current, Text: line})
		}
		if strings.HasSuffix(line, ":") || strings.Contains(line, " = ") && !strings.HasSuffix(line, ",") {
			current = ""
		}
	}
}
