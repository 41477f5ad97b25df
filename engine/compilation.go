package engine

import (
	"slices"
	"strings"

	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/paste"
	"kernmap/engine/read/source/ctype"
	"kernmap/engine/read/stated"
)

// Compilation is how the user's clang turns source into a code object. It runs nothing.
type Compilation struct {
	// Flags are all but those that name files.
	Flags []string
	// Folders are for -I, and Forced for -include. They are paths of the Project.
	Folders, Forced []string

	// source is nil where the reader can make nothing of the text.
	source  *Document
	options Options
}

// Compilation plans the compilation of a source file, whether or not the reader can lay its kernels out.
func (p *Project) Compilation(name, text string, options Options) (*Compilation, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	options.home = p.homeOf(name)
	options = options.withBuildFlags()
	d := &Document{Kind: options.Kind, Options: options}
	if d.Kind == "" {
		d.Kind, _ = d.recognise(paste.Clean(text)) // the file's name may still tell
	}
	if d.Kind == "" || d.Has(HostSide) && options.home.isDeviceFile() {
		d.Kind = options.home.kindByName()
	}
	if !d.Has(Estimated) {
		return nil, diag.Errorf(diag.NotSource, "only HIP and OpenCL kernels can be compiled with clang, and none is found in this input").
			Try("If it has some, name its language with `--kind`.")
	}
	options.Kind = d.Kind
	language := ctype.OpenCL
	if d.Has(CPlusPlus) {
		language = ctype.HIP
	}
	asked := options.forKernels(language)
	if asked.GPU.Name == "" {
		return nil, badOption("cpu", options.CPU, "a GPU such as gfx942")
	}
	c := &Compilation{options: options, Flags: slices.Concat(asked.CompilerFlags(options.Preload), options.home.flags.Unmodelled)}
	if read, err := openText(text, options); err == nil && !read.hasFiles() {
		c.source = read
	}
	c.Folders, c.Forced = options.home.path.Folders(), options.home.path.Resolve(options.home.flags.Forced)
	return c, nil
}

// Open reads the code object that the compiler wrote, and gives its arguments the names and types of the source.
func (c *Compilation) Open(object []byte) (*Document, error) {
	options := c.options.withoutHome()
	options.Kind, options.CPU, options.OS, options.Define, options.Template = Object, "", "", "", ""
	options.LLVM, options.CodeObject, options.Preload, options.Infer = 0, 0, nil, false
	d, err := Open(object, options)
	if err != nil {
		return nil, err
	}
	built := d.compiled
	facts := built.facts
	built.facts = func(i int) (*stated.Kernel, error) {
		k, err := facts(i)
		if err == nil && k.Metadata != nil {
			c.name(k)
		}
		return k, err
	}
	built.describe = c.describe
	return d, nil
}

// name replaces the names that clang makes up for what it passes as another type: "out.coerce", or none for a struct.
func (c *Compilation) name(k *stated.Kernel) {
	var explicit []*stated.Argument
	for i := range k.Metadata.Arguments {
		if argument := &k.Metadata.Arguments[i]; !strings.HasPrefix(argument.ValueKind, "hidden_") {
			argument.Name, _, _ = strings.Cut(argument.Name, ".")
			explicit = append(explicit, argument)
		}
	}
	for i, name := range c.parameterNames(k.Name(), len(explicit)) {
		explicit[i].Name = name
	}
}

// parameterNames gives nil unless the source's kernels that a symbol could come from agree.
func (c *Compilation) parameterNames(symbol string, count int) (agreed []string) {
	if c.source == nil {
		return nil
	}
	kernels := c.source.kernels
	agree := true
	for i, entry := range c.source.Entries {
		names := kernels.ParameterNames(i)
		switch {
		case len(names) != count:
		case entry.Name == symbol:
			return names
		case kernels.Identifier(i) == bareName(symbol):
			agree, agreed = agree && (agreed == nil || slices.Equal(agreed, names)), names
		}
	}
	if !agree {
		return nil
	}
	return agreed
}

// describe adds types and members where the reader, with nothing in doubt, places every argument as the compiler did.
func (c *Compilation) describe(built *layout.Layout) {
	if c.source == nil {
		return
	}
	i := slices.IndexFunc(c.source.Entries, func(e Entry) bool { return e.Name == built.Name })
	if i < 0 {
		return
	}
	read, err := c.source.Layout(i)
	if err != nil || slices.ContainsFunc(read.Doubts, func(d layout.Doubt) bool { return d.Topic == layout.TopicArguments }) {
		return
	}
	own, theirs := built.OfKind(layout.Explicit), read.OfKind(layout.Explicit)
	if !slices.EqualFunc(own, theirs, func(a, b *layout.Field) bool { return a.Offset == b.Offset && a.Size == b.Size }) {
		return
	}
	for n, field := range own {
		field.Content, field.Members = theirs[n].Content, theirs[n].Members
	}
}

// IsMLIR recognises the start of a text in MLIR's LLVM dialect, which mlir-translate turns into IR.
func IsMLIR(head string) bool {
	for line := range strings.Lines(head) {
		if strings.HasPrefix(strings.TrimSpace(line), "llvm.func ") {
			return true
		}
	}
	return false
}
