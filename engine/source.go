package engine

import (
	"cmp"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/alias"
	"kernmap/engine/read/source"
	"kernmap/engine/read/source/builtin"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/target"
)

// sourceReader answers for HIP and OpenCL kernels: a prediction from their estimated IR.
type sourceReader struct {
	predicted *predicted
	kernels   *source.Kernels
	language  ctype.Language
	options   Options
}

func kernelsIn(language ctype.Language) func(*Document, string) error {
	return func(d *Document, clean string) error { return d.readSource(clean, language) }
}

func (d *Document) readSource(clean string, language ctype.Language) error {
	d.Options = d.Options.withBuildFlags()
	defer d.noteHome()
	kernels, err := source.ReadKernels(clean, d.Options.forKernels(language))
	if err != nil {
		return err
	}
	predicted, err := d.predictFrom(kernels.Module)
	if err != nil {
		return err
	}
	r := &sourceReader{predicted: predicted, kernels: kernels, language: language, options: d.Options}
	for i := range d.Entries {
		d.Entries[i].Header = r.kernels.HeaderOf(i)
	}
	// An optimising clang always runs the attributor.
	r.predicted.options.Infer = true
	d.reader, d.kernels, d.reading = r, kernels, &kernels.Reading
	return nil
}

func (d *Document) noteHome() { d.Notes = append(d.Notes, d.Options.home.notes()...) }

// forKernels is forSource with the target, which device code needs.
func (o Options) forKernels(language ctype.Language) source.Options {
	defaults := o.Defaults.Resolved()
	gpu, _ := target.FindGPU(cmp.Or(o.CPU, defaults.CPU))
	release, _ := target.FindRelease(cmp.Or(o.LLVM, defaults.LLVM))
	options := o.forSource(language)
	options.Template, options.GPU, options.CodeObject = o.Template, gpu, cmp.Or(o.CodeObject, release.CodeObject)
	return options
}

func (r *sourceReader) kernel(i int) (*Kernel, error) {
	r.kernels.Complete(i)
	k, err := r.predicted.kernel(i)
	if err != nil {
		return nil, err
	}
	for j := range k.Settings {
		if k.Settings[j].Name == "infer" {
			k.Settings[j].Origin = Fixed
		}
	}
	source.Qualify(k.Layout, r.kernels.Assumed(i))
	source.Qualify(k.Layout, r.options.home.doubt())
	k.settleHost(r.options, &r.kernels.Reading)
	basis := "the built-ins that the body names"
	if !r.kernels.HasBody(i) {
		basis = "a body that uses " + builtin.Usual(r.language) + ", since the whole of the real one is not in the text"
		for _, field := range k.OfKind(layout.Explicit) {
			field.Unread = false
		}
	}
	k.AddDoubt(layout.Doubt{Topic: layout.TopicHidden, Certainty: layout.Estimated,
		Cause: "Which hidden fields are present is estimated from " + basis + "."})
	k.AddDoubt(layout.Doubt{Topic: layout.TopicRegisters, Certainty: layout.Estimated,
		Cause: "Which user SGPRs are present is estimated from " + basis + "." + k.loneVectorCaveat()})
	note := diag.Notef(diag.Estimated, "from source, hidden fields and SGPRs are estimates; explicit offsets do not depend on them")
	if r.kernels.Options.HasFlags {
		note.Try("`kernmap explain --compile` gives your own compiler's exact answer.")
	} else {
		note.Try("For an exact answer, paste the IR from: `%s`", r.kernels.Command(k.scenario.target.PreloadCount))
	}
	k.Notes = append(k.Notes, note)
	return k, nil
}

// loneVectorCaveat is a sentence on preloading that stops at a float1 or its kin, or "". HIP's headers differ on their members.
func (k *Kernel) loneVectorCaveat() string {
	stop := k.Field(k.Preload.Stop.Field)
	if stop == nil || !stop.ByRef || k.scenario.target.PreloadCount == 0 {
		return ""
	}
	if stop.Elements == 1 || len(stop.Members) == 1 && stop.Members[0].Elements == 1 {
		return " Later headers than HIP 5.2's may pass " + stop.Label + " as a scalar, which can be preloaded."
	}
	return ""
}

func (r *sourceReader) layoutOnly(i int, names *alias.Table) (string, Options, error) {
	k, err := r.kernel(i)
	if err != nil {
		return "", Options{}, err
	}
	options := r.options
	options.Kind, options.Kernel = "", ""
	return r.kernels.LayoutOnly(i, k.Layout, names), options, nil
}

// hostReader answers for the one struct that is chosen of a host's code.
type hostReader struct {
	host    *source.Host
	chosen  int
	options Options
}

func (d *Document) readHostStruct(clean string) error {
	d.Options = d.Options.withBuildFlags()
	defer d.noteHome()
	host, err := source.ReadHost(clean, d.Options.forSource(ctype.Host))
	if err != nil {
		return err
	}
	d.Notes = append(d.Notes, host.Notes...)
	if d.Options.Kind == "" && (strings.Contains(clean, "__global__") || strings.Contains(clean, "__kernel")) {
		d.Notes = append(d.Notes, diag.Warnf(diag.KernelNotRead, "a host struct is shown, since a kernel in a string or a comment is not read").
			Try("To see the kernel, paste its own text."))
	}
	chosen, err := d.chooseStruct(host)
	if err != nil {
		return err
	}
	if d.Options.Kernel != "" {
		d.Options.Kernel = host.Names[chosen]
	}
	d.showStruct(&hostReader{host, chosen, d.Options})
	return nil
}

// showStruct makes the reader's struct the Document's one entry.
func (d *Document) showStruct(r *hostReader) {
	d.Entries = []Entry{{Name: r.host.Names[r.chosen], Line: r.host.Span(r.chosen).Line}}
	d.reader, d.structs, d.reading = r, r, &r.host.Reading
}

// chooseStruct takes the kernel option as a struct's name, or as that of the kernel which the struct is for.
func (d *Document) chooseStruct(host *source.Host) (int, error) {
	last, name := len(host.Names)-1, d.Options.Kernel
	if name == "" || last == 0 {
		likeliest := host.Likeliest(nil)
		if last > 0 {
			d.Notes = append(d.Notes, diag.Notef(diag.StructChosen, "the text defines %d structs, and `%s` is shown", last+1, host.Names[likeliest]).
				At(host.Span(likeliest)).Try("Choose another by its name, with the kernel option.").TryOnPage("Paste only the one that you mean."))
		}
		return likeliest, nil
	}
	for _, candidate := range []string{name, ShortName(name) + "_args"} {
		if found := host.Find(candidate); found >= 0 {
			return found, nil
		}
	}
	return 0, diag.Errorf(diag.NoSuchKernel, "no struct is named %q", name).Try("The last one in the text is `%s`.", host.Names[last])
}

func (r *hostReader) kernel(int) (*Kernel, error) {
	l, err := r.host.Layout(r.chosen)
	if err != nil {
		return nil, err
	}
	source.Qualify(l, r.options.home.doubt())
	k := &Kernel{Layout: l}
	k.settleHost(r.options, &r.host.Reading)
	return k, nil
}

func (r *hostReader) layoutOnly(_ int, names *alias.Table) (string, Options, error) {
	l, err := r.host.Layout(r.chosen)
	if err != nil {
		return "", Options{}, err
	}
	options := r.options
	options.Kind, options.Kernel = "", names.Kernel(l.Name)
	return r.host.LayoutOnly(r.chosen, l, names), options, nil
}
