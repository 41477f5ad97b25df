// Package outline lists what a text declares, as text and without bodies. It needs no type to be known
// and no line to be present, so it can tell what a change touches where nothing can be laid out.
package outline

import (
	"path"
	"slices"
	"strings"

	"kernmap/engine/read/paste"
)

// Role says how a declaration can bear on a kernel's arguments.
type Role int

// The roles.
const (
	Kernel Role = iota
	// Definition is a type, constant or macro, which counts where its name is used.
	Definition
	// Switch is a Definition whose coming and going counts too, as with a macro that an #ifdef tests.
	Switch
	// Setting counts for every kernel after it, as #pragma pack does.
	Setting
	// Instance is a template's arguments, in a launch or an explicit instantiation.
	Instance
	// Import brings in names that the text does not show.
	Import
	// Entry decides hidden arguments or registers, and no explicit argument.
	Entry
	// Load is a scalar load, in a part of some assembly, that could be of the kernarg segment.
	Load
)

// Declaration is one thing that a text declares.
type Declaration struct {
	Role Role
	// Name is what to call it. Also lists the other names that it defines, such as enumerators.
	Name string
	Also []string
	// Text is its spelling, without spacing, comments and bodies. Condition has the #if lines around it.
	Text, Condition string
	// Uses lists the names that its layout can rest on.
	Uses []string
	// namespace is the innermost one around it, where that is sure. within has all that it may be in.
	namespace string
	within    []string
	// Numbers lists the types of a template's parameters that its body computes with.
	Numbers []string
	// Unlikely says that it looks like code or text, and so counts only where a signature is seen to rest on it.
	Unlikely bool
	// Cut says that a diff leaves some of it out, and Hunk counts the gaps before it.
	Cut  bool
	Hunk int
	// Bytes is how much a Load reads, from the base and offset that are its Name.
	Bytes int

	// The rest describes a kernel. Line and LastLine span its signature.
	Line, LastLine int
	Parameters     []Parameter
	Template       bool
	// HasBody tells a definition from a prototype. Scope has the names of the namespaces around it.
	HasBody bool
	Scope   string
	// Attributes has those of an IR kernel that can decide its hidden arguments or registers.
	Attributes string
	// Unsure says that the function may be no kernel.
	Unsure bool
	// Indirect says that macros or conditionals have a hand in the list of parameters.
	Indirect bool
}

// Parameter is one of a kernel's parameters.
type Parameter struct {
	Name string
	// Type leaves out what cannot move an argument, such as const or what a pointer points to.
	Type string
	// Basic says that the type is the language's own, so that another Basic type is surely another.
	Basic     bool
	Preloaded bool
}

// Language is the way in which a file is read.
type Language int

// The languages.
const (
	Other Language = iota
	Source
	IR
	Assembly
	// Prose holds nothing that a build reads.
	Prose
)

// File is the outline of one file.
type File struct {
	Name         string
	Language     Language
	Declarations []Declaration
	// Partial says that lines are left out, and Absent that the file does not exist.
	Partial, Absent bool

	byName   map[string][]*Declaration
	suspects []suspect
	// opened has the namespaces whose names any declaration may use. It is nil where that could be every one.
	opened map[string]bool
	// hunk is the one that is being read.
	hunk int
}

// LanguageOf goes by a file's name.
func LanguageOf(name string) Language {
	switch extension(name) {
	case "hip", "cu", "cl", "c", "cc", "cpp", "cxx":
		return Source
	case "ll", "llir":
		return IR
	case "s", "asm", "amdgcn":
		return Assembly
	case "md", "rst", "adoc", "html", "css", "png", "jpg", "jpeg", "gif", "svg", "ico", "pdf", "csv":
		return Prose
	}
	if IsHeader(name) {
		return Source
	}
	return Other
}

// IsHeader reports whether other files are likely to include the one of that name.
func IsHeader(name string) bool {
	return slices.Contains([]string{"h", "hh", "hpp", "hxx", "cuh", "clh", "inc", "inl", "ipp", "tpp", "def"}, extension(name))
}

func extension(name string) string {
	return strings.ToLower(strings.TrimPrefix(path.Ext(strings.TrimSuffix(name, ".in")), "."))
}

// Read outlines a file, which may be a side of a unified diff.
func Read(name, text string, language Language) *File {
	f := &File{Name: name, Language: language, Absent: strings.TrimSpace(text) == paste.Absent}
	stretches := paste.Stretches(text)
	f.Partial = len(stretches) > 1
	switch {
	case f.Absent, language == Prose:
	case strings.HasPrefix(text, paste.Opaque), strings.HasPrefix(text, "Subproject commit "):
		f.Partial = true
		f.add(Declaration{Role: Definition, Name: WholeFile, Text: text})
	case language == Source:
		readSource(f, stretches)
	case language == IR:
		readIR(f, stretches)
	case language == Assembly:
		readAssembly(f, text)
		if f.Partial {
			readLoads(f, stretches)
		}
	default:
		readOther(f, stretches)
	}
	f.index()
	return f
}

func (f *File) index() {
	f.byName = map[string][]*Declaration{}
	for i := range f.Declarations {
		d := &f.Declarations[i]
		for _, name := range append(d.Also, d.Name) {
			if !isKeyword(name) || d.isMacro() || d.Role == Kernel {
				f.byName[name] = append(f.byName[name], d)
			}
		}
	}
}

func (d *Declaration) isMacro() bool {
	return strings.HasPrefix(d.Text, "define ") || strings.HasPrefix(d.Text, "undef ")
}

// IsType tells a type from a constant or a macro.
func (d *Declaration) IsType() bool {
	return words(d.Uses).has("struct", "class", "union", "enum", "typedef", "using")
}

// HasBranches reports whether an #if is around the declaration, or in it.
func (d *Declaration) HasBranches() bool {
	return d.Condition != "" || strings.Contains(d.Text, "# if")
}

// ChoosesParameters reports whether an #if is in a kernel's list of parameters.
func (d *Declaration) ChoosesParameters() bool {
	return slices.ContainsFunc(d.Parameters, func(p Parameter) bool { return strings.Contains(p.Type, "# ") })
}

// WholeFile names the one declaration of a file whose lines a diff does not give.
const WholeFile = "the file's content"

func (f *File) add(d Declaration) {
	d.Hunk = f.hunk
	f.Declarations = append(f.Declarations, d)
}

// Named gives the declarations that define a name and have one of the roles.
func (f *File) Named(name string, roles ...Role) (found []*Declaration) {
	for _, d := range f.byName[name] {
		if slices.Contains(roles, d.Role) {
			found = append(found, d)
		}
	}
	return found
}

// Names lists, once each and in order, the declarations that have one of the roles.
func (f *File) Names(roles ...Role) (names []string) {
	seen := map[string]bool{}
	for _, d := range f.Declarations {
		if slices.Contains(roles, d.Role) && !seen[d.Name] {
			names, seen[d.Name] = append(names, d.Name), true
		}
	}
	return names
}

// KernelName gives a kernel's name or, where a macro makes the kernel, the name of the signature that has its line.
func (f *File) KernelName(name string, line int) string {
	at := slices.IndexFunc(f.Declarations, func(d Declaration) bool { return d.Role == Kernel && d.Line <= line && line <= d.LastLine })
	if at < 0 || len(f.Named(name, Kernel)) > 0 {
		return name
	}
	return f.Declarations[at].Name
}

// KernelLine is 0 where there is no such kernel.
func (f *File) KernelLine(name string) int {
	if found := f.Named(name, Kernel); len(found) > 0 {
		return found[0].Line
	}
	return 0
}
