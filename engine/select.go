package engine

import (
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"kernmap/engine/diag"
	"kernmap/engine/read/signature"
)

// maxDemangledBits bounds a demangled name to 2^12 characters: substitutions can make one grow exponentially.
const maxDemangledBits = 12

// Demangle gives a symbol as its source spells it, or unchanged where it is not mangled.
func Demangle(symbol string) string {
	if !strings.HasPrefix(symbol, "_Z") && !strings.HasPrefix(symbol, "_R") {
		return symbol
	}
	return demangle.Filter(symbol, demangle.MaxLength(maxDemangledBits))
}

// ShortName gives a symbol demangled, without return type, template arguments or parameters.
func ShortName(symbol string) string {
	if name := demangledFunction(symbol); name != "" {
		name, _, _ = strings.Cut(name, "<")
		return name
	}
	return demangle.Filter(symbol, demangle.NoParams, demangle.NoTemplateParams, demangle.MaxLength(maxDemangledBits))
}

// Select gives the indices of the Entries that the kernel option chooses: all without one,
// else those of that symbol, else those whose symbol or demangled name fits it as a pattern.
func (d *Document) Select() ([]int, error) {
	name := d.Options.Kernel
	chosen := d.entriesWhere(func(e Entry) bool { return name == "" || e.Name == name })
	if len(chosen) > 0 {
		return chosen, nil
	}
	glob := newPattern(strings.TrimPrefix(name, "@"))
	// A library has each symbol once for every GPU, and demangling is the slow part.
	matches := map[string]bool{}
	chosen = d.entriesWhere(func(e Entry) bool {
		match, known := matches[e.Name]
		if !known {
			match = fits(glob, e.Name)
			matches[e.Name] = match
		}
		return match
	})
	if glob.tooCostly {
		return nil, diag.Errorf(diag.TooLarge, "the kernel pattern takes too long to match").Try("Give a shorter one, or the whole symbol.")
	}
	if len(chosen) == 0 {
		return nil, diag.Errorf(diag.NoSuchKernel, "no kernel is named %q", name).
			Try("Use * for any characters, or see the names with kernmap list.").TryOnPage("Choose one from the list above the editor.")
	}
	return chosen, nil
}

// fits tries a symbol as it is, and demangled: whole, bare, and with template arguments.
func fits(glob *pattern, symbol string) bool {
	if glob.matches(symbol) || glob.matches(ShortName(symbol)) || glob.matches(Demangle(symbol)) {
		return true
	}
	return strings.Contains(glob.text, "<") && glob.matches(FunctionName(symbol))
}

// First gives the one entry to show: the first chosen kernel, else the first chosen function.
func (d *Document) First() (int, error) {
	chosen, err := d.Select()
	if err != nil {
		return 0, err
	}
	for _, i := range chosen {
		if !d.Entries[i].Callable {
			return i, nil
		}
	}
	return chosen[0], nil
}

func (d *Document) entriesWhere(test func(Entry) bool) []int {
	var indices []int
	for i, entry := range d.Entries {
		if test(entry) {
			indices = append(indices, i)
		}
	}
	return indices
}

// FunctionName gives a symbol demangled, with its template arguments and without its parameters.
func FunctionName(symbol string) string {
	if name := demangledFunction(symbol); name != "" {
		return name
	}
	return demangle.Filter(symbol, demangle.NoParams, demangle.MaxLength(maxDemangledBits))
}

// bareName gives a kernel's name without its namespace, template arguments and parameters.
func bareName(symbol string) string {
	name, _, _ := strings.Cut(ShortName(symbol), "<")
	name = name[strings.LastIndexByte(name, ':')+1:]
	name, _, _ = strings.Cut(name, " ")
	return name
}

// chosenKernels is Select without the callable functions. A nil Document has none.
func (d *Document) chosenKernels() ([]int, error) {
	if d == nil {
		return nil, nil
	}
	chosen, err := d.Select()
	if d.hasFiles() {
		return chosen, nil // a diff need not show any
	}
	chosen = slices.DeleteFunc(chosen, func(i int) bool { return d.Entries[i].Callable })
	if err == nil && len(chosen) == 0 {
		err = noKernels()
	}
	return chosen, err
}

func noKernels() error {
	return diag.Errorf(diag.NoKernel, "only a kernel has a kernarg segment, and these are functions that a kernel could call").
		Try("A kernel is defined with the `amdgpu_kernel` calling convention.")
}

// demangledFunction gives the function in a name that a tool has demangled already, and "" for a symbol.
func demangledFunction(name string) string {
	if !strings.HasSuffix(name, ")") || signature.IsMangled(name) {
		return ""
	}
	return signature.Parse(name).Function
}
