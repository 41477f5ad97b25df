// Package source reads HIP and OpenCL kernels, and the structs of host code, without a compiler.
//
// The text goes through preprocess and parse, which build ctype's types. This package then passes
// each parameter as clang does, and package builtin estimates the rest from the body.
package source

import (
	"cmp"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/parse"
	"kernmap/engine/read/source/preprocess"
	"kernmap/engine/read/source/token"
	"kernmap/engine/target"
)

// Options stand for the compiler's command line.
type Options struct {
	Language ctype.Language
	// Define lists macros, and Template holds a template kernel's arguments, as the user typed them.
	Define, Template string
	GPU              target.GPU
	CodeObject       int
	// ABI and Std are those of a C++ compiler. An empty Std is its default.
	ABI ctype.ABI
	Std string
	Build
	// doubted, unless nil, are the only macros that are to count as assumed.
	doubted []string
}

// Reading is what is known of a text as a whole, be it kernels or host code.
type Reading struct {
	Options Options

	text   string
	file   *parse.File
	labels labels
}

func read(text string, o Options) (Reading, error) {
	environment := newEnvironment(predefined(o), o.Define, o.Build)
	environment.NeverDefined, environment.Keywords = neverDefined, []string{"__global__", "__device__", "__shared__"}
	environment.Doubted, environment.IsBrief = o.doubted, o.doubted != nil
	if o.Language == ctype.HIP {
		environment.BuiltIn = []string{"__launch_bounds__", "__forceinline__", "__host__"}
	}
	if o.Language == ctype.OpenCL {
		environment.Guessed = []string{"__OPENCL_VERSION__ 120", "__OPENCL_C_VERSION__ 120"}
		environment.Keywords = []string{"__kernel", "kernel", "__global", "global", "__local", "local", "__constant", "constant"}
	}
	template := token.Scan(o.Template)
	if last := len(template) - 1; last > 0 && template[0].Text == "<" && template[last].Text == ">" {
		template = template[1:last]
	}
	environment.Template = template
	file, err := readWithin(text, environment, o)
	return Reading{Options: o, text: text, file: file, labels: readLabels(text)}, err
}

func readOnce(text string, environment preprocess.Environment, o Options) (*parse.File, error) {
	preprocessed, err := preprocess.Run(text, environment)
	if err != nil {
		return nil, err
	}
	if o.ABI == ctype.Windows {
		narrowLongs(preprocessed.Tokens)
	}
	return parse.Read(preprocessed, o.Language, o.ABI)
}

// narrowLongs drops the suffix of numbers such as 1L, since on Windows a long is no wider than an int.
func narrowLongs(tokens []token.Token) {
	for i, t := range tokens {
		if t.Kind == token.Number && strings.Count(strings.ToLower(t.Text), "l") == 1 {
			tokens[i].Text = strings.ReplaceAll(strings.ToLower(t.Text), "l", "")
		}
	}
}

// assumedWarning says that a declaration rests on conditionals which the text does not decide.
// Without any, it gives the warning that layout-only text carries, or nil.
func (r *Reading) assumedWarning(what string, assumed []*preprocess.Assumption) *diag.Diagnostic {
	if len(assumed) == 0 {
		return r.labels.doubt
	}
	var names []string
	for _, each := range assumed {
		names = append(names, ctype.Abbreviate(each.Macro)+" ("+each.At.Where()+")")
	}
	first, macro := assumed[0], ctype.Abbreviate(assumed[0].Macro)
	confirm := "#undef it at the top to say so."
	if r.Options.HasFlags {
		confirm = "say so with -U" + macro + "."
	}
	return diag.Warnf(diag.NeedsDefinition, "%s depends on %s, which the text does not settle; shown as if %s",
		what, strings.Join(names, ", "), cmp.Or(first.Taken, "no header or -D flag sets it")).
		At(first.At).Try("%s", cmp.Or(first.Advice, "If your build defines it, define it "+r.file.HowToDefine(macro)+". If not, "+confirm))
}
