package engine

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/predict/partial"
	"kernmap/engine/read/alias"
	"kernmap/engine/read/lex"
	"kernmap/engine/read/signature"
	"kernmap/engine/read/source/ctype"
)

// toolReader is what the readers of names, logs and disassemblies share. Each knows a kernel by its name alone.
type toolReader struct {
	options Options
	// measured has each parameter type that was asked for.
	measured map[string]partial.Argument
}

func newToolReader(options Options) toolReader {
	return toolReader{options: options, measured: map[string]partial.Argument{}}
}

// named starts a kernel with the arguments that its name has.
func (r *toolReader) named(s signature.Signature, at diag.Span) (*partial.Kernel, error) {
	if len(s.Types) > maxNamedParameters {
		return nil, diag.Errorf(diag.TooLarge, "the name has more than the limit of %d parameters", maxNamedParameters).At(at)
	}
	k := &partial.Kernel{Name: s.Name, Span: at, HasSignature: s.HasTypes, CodeObject: cmp.Or(r.options.CodeObject, 5)}
	for _, spelled := range s.Types {
		k.Arguments = append(k.Arguments, r.measure(spelled, ctype.HIP))
	}
	return k, nil
}

const (
	maxNamedParameters = 1024
	// maxShownType keeps the types of template libraries from filling a table.
	maxShownType = 120
)

// measure has a size only for a type that needs no definition.
func (r *toolReader) measure(spelled string, language ctype.Language) partial.Argument {
	a, known := r.measured[spelled]
	switch {
	case known:
	case signature.IsAddress(spelled):
		a = partial.Argument{Content: layout.Content{Class: layout.Pointer}, Size: 8, Align: 8}
	default:
		a = r.measureAsSource(signature.AsSource(spelled), language)
	}
	a.Type = spelled
	if len(spelled) > maxShownType {
		a.Type = strings.ToValidUTF8(spelled[:maxShownType], "") + "…"
	}
	r.measured[spelled] = a
	return a
}

// measureAsSource asks the reader of source, which knows the types of the language and of its headers.
func (r *toolReader) measureAsSource(spelled string, language ctype.Language) partial.Argument {
	if strings.ContainsAny(spelled, "{};#") {
		return partial.Argument{}
	}
	keyword := "__global__"
	if language == ctype.OpenCL {
		keyword = "__kernel"
	}
	probe := &Document{Options: Options{HostABI: r.options.HostABI}}
	if probe.readSource("typedef "+spelled+" probed;\n"+keyword+" void probe(probed a) {}", language) != nil {
		return partial.Argument{}
	}
	k, err := probe.reader.kernel(0)
	if err != nil {
		return partial.Argument{}
	}
	arguments := k.OfKind(layout.Explicit)
	if _, inDoubt := k.Doubt(layout.TopicArguments); inDoubt || len(arguments) != 1 {
		return partial.Argument{}
	}
	f := arguments[0]
	return partial.Argument{Content: f.Content, Members: f.Members, Size: f.Size, Align: f.Align}
}

// answer lays a kernel out. whyNoRegisters is the cause of the doubt that every such kernel has.
func (r *toolReader) answer(facts *partial.Kernel, whyNoRegisters string) *Kernel {
	k := &Kernel{Layout: facts.Layout()}
	k.AddDoubt(layout.Doubt{Topic: layout.TopicRegisters, Certainty: layout.Undetermined, Cause: whyNoRegisters})
	if doubt, _ := k.Doubt(layout.TopicArguments); doubt.Certainty == layout.Undetermined {
		k.incomplete = diag.Errorf(diag.NoArguments, "the input does not place all of the kernel's arguments").Try("%s", doubt.Cause)
	}
	if o := r.options; o.LLVM != 0 || o.Preload != nil || o.Infer {
		k.Notes = append(k.Notes, diag.Notef(diag.OptionFixed, "the kernel is compiled already, so the release, preloading and inference do not apply").
			Try("Give its IR or source to try other options."))
	}
	k.Settings = fixedSettings("", 0, k.Target.OS)
	if k.Segment.HiddenSize > 0 {
		version, origin := firstSet(r.options.CodeObject, 0, 0, facts.CodeObject)
		k.Settings[2] = Setting{"code-object", strconv.Itoa(version), origin}
	}
	host, origin := firstSet(r.options.HostABI, "", "", HostABIs[0])
	k.Settings = append(k.Settings, Setting{"host-abi", host, origin})
	return k
}

// assume asks what a host would change on which a long has 4 bytes. That is minor: on such a host, the usual 64-bit types are not spelled long.
func (r *toolReader) assume(d *Document, i int, k *Kernel) {
	if k.setting("host-abi").Origin != FromDefault || !slices.ContainsFunc(k.OfKind(layout.Explicit), isLong) || len(d.Text) > maxReread {
		return
	}
	if other := d.layoutWith(i, url.Values{"host-abi": HostABIs[1:]}); other != nil {
		a := assumption("host-abi", "Host", HostABIs[0], "", appendEffect(nil, HostABIs[1], argumentEffect(k.Layout, other)))
		a.Minor = true
		k.Assume(a)
	}
}

// maxReread bounds a tool's output that is read twice.
const maxReread = 1 << 20

func isLong(f *layout.Field) bool {
	return f.Class != layout.Pointer && strings.Contains(f.Type, "long")
}

// standIn gives the options under which a text of that kind stands for one kernel.
func (r *toolReader) standIn(kind Kind) Options {
	options := r.options
	options.Kind, options.Kernel = kind, ""
	return options
}

// renamed spells a kernel's name under aliases, with its parameter types if it has them.
func (r *toolReader) renamed(name string, names *alias.Table) string {
	s := signature.Parse(name)
	if names == nil || !s.HasTypes {
		return names.Kernel(name)
	}
	for i, spelled := range s.Types {
		// A value that can be measured has a type of the language or of its headers, whose name decides its size.
		if signature.IsAddress(spelled) || r.measure(spelled, ctype.HIP).Size == 0 {
			s.Types[i] = names.Spelling(spelled)
		}
	}
	return "void " + names.Kernel(name) + "(" + strings.Join(s.Types, ", ") + ")"
}

var wrappedList = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\(([^()\n]*,)?\n([^()\n]*,\n)*[^()\n]*\).*`) })

// unwrapNames puts on one line each list of parameters that a person has wrapped. The lines after it keep their numbers.
func unwrapNames(text string) string {
	if !lex.HasAny(text, "(\n", ",\n") {
		return text
	}
	return wrappedList().ReplaceAllStringFunc(text, func(list string) string {
		return "(" + strings.Join(strings.Fields(list[1:]), " ") + strings.Repeat("\n", strings.Count(list, "\n"))
	})
}

const noDescriptor = "Only the kernel descriptor says which registers are set up, and the input has none."

// nameReader answers for kernels' names, as profilers and crash messages give them.
type nameReader struct {
	toolReader
	names []signature.Found
}

func hasNames(u unmarked) bool {
	names, err := signature.Find(unwrapNames(u.text))
	return names != nil || err != nil || signature.IsCut(u.text)
}

func (d *Document) readNames(clean string) error {
	names, err := signature.Find(unwrapNames(clean))
	if err != nil {
		return err
	}
	r := &nameReader{newToolReader(d.Options), names}
	// A user who chose the kind has said that a lone line is a name.
	if line := strings.TrimSpace(clean); r.names == nil && d.Options.Kind != "" && !strings.Contains(line, "\n") {
		r.names = []signature.Found{{Signature: signature.Parse(cmp.Or(line, unnamedKernel)), Span: diag.Span{Line: 1}}}
	}
	if r.names == nil {
		return diag.Errorf(diag.NameCut, "the text has no whole kernel name with its parameter types").
			Try("Profilers shorten long names. Paste the whole name, mangled or not.")
	}
	for _, name := range r.names {
		d.Entries = append(d.Entries, Entry{Name: name.Name, Line: name.Span.Line})
	}
	d.reader = r
	return nil
}

// unnamedKernel stands for the name of a kernel that a tool's output does not name.
const unnamedKernel = "(unnamed)"

func (r *nameReader) kernel(i int) (*Kernel, error) {
	facts, err := r.named(r.names[i].Signature, r.names[i].Span)
	if err != nil {
		return nil, err
	}
	return r.answer(facts, noDescriptor), nil
}

func (r *nameReader) layoutOnly(i int, names *alias.Table) (string, Options, error) {
	return r.renamed(r.names[i].Name, names) + "\n", r.standIn(Name), nil
}
