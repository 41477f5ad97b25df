package engine

import (
	"bytes"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"kernmap/engine/diag"
	"kernmap/engine/read/source"
	"kernmap/engine/read/source/search"
	"kernmap/engine/target"
)

// Project opens files with the headers that they include, or with the other files of Triton's cache. It reads each header once, and is safe for concurrent use.
// Set its fields before the first call. All paths are those of Files.
type Project struct {
	Files fs.FS
	// Include lists the folders of -I.
	Include []string
	// Commands, unless nil, gives each file the flags of its build.
	Commands *Commands
	// Here is the folder from which messages name headers. By default it is the top of Files.
	Here string
	// IsRepository says that Files is the tree of a repository, as that of a commit is. On disk, a .git marks the top of one.
	// Within a repository, a header that the include path lacks is looked for in the usual folders.
	IsRepository bool

	// dropped says that the files were dropped on the page.
	dropped bool
	once    sync.Once
	tree    *search.Tree
}

// Commands is a compile_commands.json, of which only the flags that bear on layouts are kept.
type Commands = search.Commands

// ReadCommands reads a compile_commands.json. locate turns a path in it, absolute or from its own folder, into one of a Project.
func ReadCommands(data []byte, locate func(name string) string) (*Commands, error) {
	return search.ReadCommands(data, locate)
}

// IsSourceFile reports whether a name is that of C, C++, HIP, CUDA or OpenCL source. No other file is read as a header.
func IsSourceFile(name string) bool { return search.IsSource(name) }

// Open reads a file of any kind into memory. For a binary that may be large, use OpenFile.
func (p *Project) Open(name string, options Options) (*Document, error) {
	data, err := fs.ReadFile(p.Files, name)
	if err != nil {
		return nil, err
	}
	return p.OpenFile(name, bytes.NewReader(data), int64(len(data)), options)
}

// OpenFile is the package's OpenFile for content that stands at a path.
func (p *Project) OpenFile(name string, content io.ReaderAt, size int64, options Options) (*Document, error) {
	options.home = p.homeOf(name)
	d, err := OpenFile(content, size, options)
	if err == nil {
		d.readTritonFolder(p.Files, name)
	}
	return d, err
}

func (p *Project) homeOf(name string) *home {
	p.once.Do(func() {
		p.tree = &search.Tree{Files: p.Files, Here: p.Here, IsRepository: p.IsRepository, IsFlat: p.dropped}
	})
	return &home{project: p, name: name}
}

// Headers lists the files that a Document's kernels rest on, besides its own: all that it includes, or would under other macros.
// Any of them can change a layout, by a macro or a #pragma pack if not by a type.
func (d *Document) Headers() []string {
	if d != nil && d.reading != nil {
		return d.reading.Headers()
	}
	return nil
}

// RestsOnProject reports whether headers or a compile command went into a Document, so that its Text is not all of it.
func (d *Document) RestsOnProject() bool {
	if d == nil || d.Options.home == nil {
		return false
	}
	return d.Options.home.lender != "" || len(d.Headers()) > 0
}

// needsProject reports whether the text alone would show Entries[i] in any other way.
func (d *Document) needsProject(i int) bool {
	if !d.RestsOnProject() {
		return false
	}
	alone, err := openText(d.Text, d.Options.withoutHome())
	if err != nil || !slices.Equal(alone.Entries, d.Entries) {
		return true
	}
	with, _, _ := d.LayoutOnly(i) // an error leaves the text empty
	without, _, _ := alone.LayoutOnly(i)
	return with != without
}

func (o Options) withoutHome() Options {
	o.home = nil
	return o
}

// home is where a text stands in a Project. It travels in the Options, so that each further reading has the same headers.
type home struct {
	project *Project
	name    string
	// The rest is set by the first call of build, so that only source pays for it.
	path  *search.Path
	flags search.Flags
	// lender is the file whose compile command gave the flags, or "".
	lender string
}

// build is empty for a text without a home.
func (h *home) build() source.Build {
	if h == nil {
		return source.Build{}
	}
	if h.path == nil {
		if h.project.Commands != nil {
			h.flags, h.lender = h.project.Commands.For(h.name)
		}
		h.path = h.project.tree.Path(h.name, slices.Concat(h.project.Include, h.flags.Folders))
	}
	return source.Build{Headers: h.path, Macros: h.flags.Macros, Forced: h.flags.Forced, Whole: h.lender == h.name, HasFlags: !h.project.dropped}
}

// isDeviceFile goes by the name, which tells a file that only includes kernels from a launcher that does.
func (h *home) isDeviceFile() bool { return h != nil && h.kindByName() != "" }

func (h *home) kindByName() Kind {
	return map[string]Kind{".cu": HIP, ".cuh": HIP, ".hip": HIP, ".cl": OpenCL}[path.Ext(h.name)]
}

// withBuildFlags takes from a file's compile command what the user has not chosen.
func (o Options) withBuildFlags() Options {
	o.home.build()
	if o.home == nil || o.home.lender == "" {
		return o
	}
	take := func(option string, field *string, value string) {
		if *field == "" {
			*field, o.Built = value, strings.TrimSpace(o.Built+" "+option+"="+value)
		}
	}
	flags := o.home.flags
	if standard, known := source.FindStandard(flags.Std); known {
		take("std", &o.Std, standard.Name)
	}
	if flags.Windows {
		take("host-abi", &o.HostABI, "windows")
	} else {
		take("host-abi", &o.HostABI, HostABIs[0])
	}
	// With several GPUs, the names together are no GPU's.
	if gpu, known := target.FindGPU(strings.Join(flags.GPUs, ",")); known && len(flags.GPUs) > 0 {
		take("cpu", &o.CPU, gpu.Name)
	}
	return o
}

// creditBuild gives a compile command's values their origin. Up to here they count as the user's, whose weight they have.
func (k *Kernel) creditBuild(o Options) {
	for i, setting := range k.Settings {
		if setting.Origin == FromUser && slices.Contains(strings.Fields(o.Built), setting.Name+"="+setting.Value) {
			k.Settings[i].Origin = FromBuild
		}
	}
}

// notes say what was taken for granted in finding a file's headers and flags.
func (h *home) notes() (notes []*diag.Diagnostic) {
	if h == nil {
		return nil
	}
	shown := h.project.tree.Shown
	if len(h.path.Guessed) > 0 {
		folders := make([]string, len(h.path.Guessed))
		for i, folder := range h.path.Guessed {
			folders[i] = shown(folder)
		}
		notes = append(notes, diag.Notef(diag.HeadersFound, "headers were taken from %s, which no `-I` names", strings.Join(folders, " and ")).
			Try("If your build takes them from elsewhere, give its `-I` or `--compile-commands`."))
	}
	switch {
	case h.project.Commands == nil || h.lender == h.name:
	case h.lender == "":
		notes = append(notes, diag.Notef(diag.NoCommand, "the compile commands have none for this file or its folder, so no flags are taken from them"))
	default:
		notes = append(notes, diag.Notef(diag.NoCommand, "the compile commands have none for this file, so it has the flags of %s", shown(h.lender)))
	}
	return notes
}

// doubt warns of a flag of the build that changes sizes, or gives nil.
func (h *home) doubt() *diag.Diagnostic {
	if h == nil || len(h.flags.Unmodelled) == 0 {
		return nil
	}
	return diag.Warnf(diag.Unsupported, "the build passes `%s`, which can change sizes; shown as if it did not", h.flags.Unmodelled[0]).
		Try("`kernmap explain --compile` gives your compiler's answer.")
}
