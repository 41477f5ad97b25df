package source

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/llir/llvm/ir/types"

	"kernmap/engine/diag"
	"kernmap/engine/kernel"
	"kernmap/engine/read/source/builtin"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/source/mangle"
	"kernmap/engine/read/source/parse"
	"kernmap/engine/read/source/token"
)

// Kernels is a file of HIP or OpenCL source. The indices of its methods are those of Module.Functions.
type Kernels struct {
	// Module names each kernel. Complete fills the rest in, so that a kernel costs little until it is shown.
	Module *kernel.Module

	Reading
	passedOver []*parse.Kernel
	// uses and usedOn are kept for each body, since the instances of a template share one.
	uses   map[int]builtin.Uses
	usedOn map[parse.Range]map[string][]int
	// settled is filled by MayRestOnTarget.
	settled map[string]bool
}

// ReadKernels reads the kernels of a text.
func ReadKernels(text string, options Options) (*Kernels, error) {
	reading, err := read(text, options)
	if err != nil {
		return nil, err
	}
	file := reading.file
	passedOver := ownKernelsFirst(file)
	if len(file.Kernels) == 0 {
		return nil, noKernel(file)
	}
	s := &Kernels{Module: &kernel.Module{Notes: append(file.Notes, leftOut(file)...)}, Reading: reading, passedOver: passedOver}
	s.usedOn = map[parse.Range]map[string][]int{}
	s.Module.Printf = options.Language == ctype.OpenCL &&
		slices.ContainsFunc(file.Tokens, func(t token.Token) bool { return t.Text == builtin.Printf })
	taken := map[string]int{}
	for _, k := range file.Kernels {
		name := s.labels.name(symbol(k))
		taken[name]++
		if taken[name] > 1 {
			name += " (" + strconv.Itoa(taken[name]) + ")"
		}
		s.Module.Functions = append(s.Module.Functions, &kernel.Function{
			Name: name, Span: file.Places.Span(k.NameToken), Convention: kernel.AMDGPUKernel, Return: types.Void, Fault: k.Fault,
		})
	}
	return s, nil
}

// symbol is the name in the code object, or where that cannot be worked out, the name in the source.
func symbol(k *parse.Kernel) string {
	if k.Plain {
		return k.Name.Text
	}
	parameters := make([]*ctype.Type, len(k.Parameters))
	for i := range parameters {
		parameters[i] = k.Parameters[i].Type
	}
	if mangled, sound := mangle.Kernel(k.Name, k.Static, parameters); sound && !k.Unsure && k.Fault == nil {
		return mangled
	}
	return k.Name.String()
}

// leftOut warns of kernels that the text mentions and that are not listed.
func leftOut(file *parse.File) (warnings []*diag.Diagnostic) {
	if file.Unread.Kind != token.End {
		warnings = append(warnings, diag.Warnf(diag.KernelNotRead, "no kernel could be read after this `%s`", file.Unread.Text).
			At(file.Places.Span(file.Unread)).Try("A kernel is declared as: `%s void name(parameters)`", file.Unread.Text))
	}
	warnings = append(warnings, suspectWarnings(file)...)
	if launch := file.UnreadLaunch; launch.Kind != token.End && len(file.Template) == 0 {
		warnings = append(warnings, diag.Notef(diag.NeedsTemplate, "the template arguments of this launch of `%.80s` are not known, so its instance may be missing", launch.Text).
			At(file.Places.Span(launch)).Try("To see it, give template arguments %s.", file.HowToInstantiate()))
	}
	hidden := file.Hiding("__global__")
	if file.Language == ctype.OpenCL {
		hidden = cmp.Or(file.Hiding("__kernel"), file.Hiding("kernel"))
	}
	if hidden != nil {
		warnings = append(warnings, diag.Warnf(diag.NeedsDefinition, "a kernel is left out, in a branch that depends on %.80s", hidden.Macro).
			At(hidden.At).Try("Define the macros of your build %s.", file.HowToDefine("NAME=VALUE")))
	}
	return warnings
}

func noKernel(file *parse.File) error {
	if causes := append(leftOut(file), file.Notes...); len(causes) > 0 {
		causes[0].Severity = diag.Error
		if file.Unread.Kind == token.End && len(file.Suspects) > 0 {
			causes[0].Code = diag.NoKernel
			causes[0].Prefix("the text holds no kernel: ")
		}
		return causes[0]
	}
	return diag.Errorf(diag.NoKernel, "the text holds no kernel outside its comments, strings, unused macros and skipped branches").
		Try("A kernel starts with `__global__ void` in HIP, and with `__kernel void` in OpenCL.")
}

// Complete gives a function its parameters and its estimated body, or a fault.
func (s *Kernels) Complete(i int) {
	f, k := s.Module.Functions[i], s.file.Kernels[i]
	if f.Body != nil || f.Fault != nil {
		return
	}
	f.Params = make([]kernel.Param, len(k.Parameters))
	var opener ctype.Opener
	for j, parameter := range k.Parameters {
		f.Params[j], f.Fault = s.pass(parameter, &opener)
		if f.Fault != nil {
			f.Fault = s.blame(f.Fault, parameter, j)
			return
		}
		param := &f.Params[j]
		param.Number = j
		s.labels.respellAll(&param.Declared.Content, param.Declared.Members)
		s.labels.respell(&param.OpenCL.Type)
	}
	s.locate(f, k)
	f.RequiredGroupSize = k.GroupSize
	f.Body = s.usesOf(k).Body(s.Options.CodeObject, k.GroupSize != nil)
	f.Attrs = map[string]string{}
	if s.file.Language == ctype.HIP {
		f.Attrs["uniform-work-group-size"] = "true"
	}
	if k.GroupSize != nil {
		f.Attrs[kernel.FlatGroupSize] = f.RequiredFlatGroupSize()
	}
	if k.Defaulted {
		f.Notes = append(f.Notes, diag.Notef(diag.NeedsTemplate, "no instantiation is in the text, so the template's defaults are used").
			At(f.Span).Try("To see another instance, give template arguments %s.", s.file.HowToInstantiate()))
	}
}

// blame says which parameter a type's fault stops.
func (s *Kernels) blame(fault *diag.Diagnostic, parameter parse.Parameter, index int) *diag.Diagnostic {
	blamed := *ctype.Placed(fault, s.file.Places.Span(s.file.Tokens[parameter.Start]))
	name := cmp.Or(ctype.Abbreviate(parameter.Name.Text), "argument "+strconv.Itoa(index))
	blamed.Prefix("cannot place `%s`: ", name)
	return &blamed
}

func (s *Kernels) usesOf(k *parse.Kernel) builtin.Uses {
	if s.uses == nil {
		s.uses = builtin.Scan(s.file)
	}
	if k.Whole {
		return s.uses[k.Body.Start]
	}
	return s.uses[k.Body.Start].WithUsual(s.file.Language, s.file.Places.Line(k.NameToken))
}

// locate finds each parameter's text, unless a macro makes several of them, and the lines that use it.
func (s *Kernels) locate(f *kernel.Function, k *parse.Kernel) {
	tokens := s.file.Tokens
	end, apart := tokens[k.Opening].Stop, s.file.Places.HeaderOf(tokens[k.Opening]) == nil
	for _, parameter := range k.Parameters {
		apart = apart && s.file.Places.HeaderOf(tokens[parameter.Start]) == nil
		apart = apart && tokens[parameter.Start].Start >= end && tokens[parameter.Stop].Start >= tokens[parameter.Stop-1].Stop
		end = tokens[parameter.Stop].Stop
	}
	if s.usedOn[k.Body] == nil {
		s.usedOn[k.Body] = s.findUses(k)
	}
	for j, parameter := range k.Parameters {
		f.Params[j].UsedOn = s.usedOn[k.Body][parameter.Name.Text]
		if apart {
			f.Params[j].Start, f.Params[j].End = int(tokens[parameter.Start].Start), int(tokens[parameter.Stop-1].Stop)
		}
	}
}

// findUses lists the first lines of a body that name each parameter.
func (s *Kernels) findUses(k *parse.Kernel) map[string][]int {
	const mostLines = 8
	tokens, usedOn := s.file.Tokens, make(map[string][]int, len(k.Parameters))
	for _, parameter := range k.Parameters {
		usedOn[parameter.Name.Text] = nil
	}
	for at := k.Body.Start + 1; at < k.Body.Stop; at++ {
		lines, isParameter := usedOn[tokens[at].Text]
		if !isParameter || len(lines) == mostLines || tokens[at-1].Is(".", "->") {
			continue
		}
		if line := s.file.Places.Line(tokens[at]); !slices.Contains(lines, line) {
			usedOn[tokens[at].Text] = append(lines, line)
		}
	}
	return usedOn
}

// HasBody reports whether all of a kernel's body is in the text.
func (s *Kernels) HasBody(i int) bool { return s.file.Kernels[i].Whole }

// IsDefined reports whether a kernel has a body and, if it is a template, is instantiated.
func (s *Kernels) IsDefined(i int) bool { return s.HasBody(i) && !s.file.Kernels[i].Unused }

// Assumed warns that a kernel's signature rests on a macro which the text does not define, or gives nil.
func (s *Kernels) Assumed(i int) *diag.Diagnostic {
	k := s.file.Kernels[i]
	if len(k.Parameters) == 0 && len(s.file.Within(k.Opening, k.Opening+len("()"))) == 0 {
		// No macro around an empty list can give it an argument.
		return s.labels.doubt
	}
	return s.assumedWarning("the signature", k.Assumed())
}
