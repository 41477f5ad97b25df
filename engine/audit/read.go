package audit

import (
	"cmp"
	"context"
	"hash/maphash"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"kernmap/engine"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/internal/parallel"
)

// Request is what to read.
type Request struct {
	Paths []Path
	// Options apply to every file. A GPU is the target of IR and source, and leaves out what was compiled for another.
	Options engine.Options
	// Translate, unless nil, may put IR in the place of a file's content.
	Translate func(name string, content *io.SectionReader) (*io.SectionReader, error)
	// Progress, unless nil, is kept up to date.
	Progress *Progress
	// MaxKernels, unless 0, bounds the memory. A server sets it.
	MaxKernels int
}

// Progress may be read while Read runs.
type Progress struct{ Bytes, TotalBytes, Kernels atomic.Int64 }

// reading is one call of Read.
type reading struct {
	Request
	ctx  context.Context
	stop context.CancelCauseFunc
	// cores has a token for each run of kernels that is being read. That bounds the memory, however many files are open.
	cores chan struct{}
	// names has a *Name for each symbol, and profiles a *Profile for each hash of its content.
	names, profiles sync.Map
	seed            maphash.Seed
}

// Read fails only for a path that does not exist, for bad options, and when it is stopped. What it cannot read, it lists.
func Read(ctx context.Context, request Request) (*Library, error) {
	if err := request.Options.Validate(); err != nil {
		return nil, err
	}
	files, err := filesOf(request.Paths)
	if err != nil {
		return nil, err
	}
	r := &reading{Request: request, seed: maphash.MakeSeed(), cores: make(chan struct{}, runtime.GOMAXPROCS(0))}
	r.ctx, r.stop = context.WithCancelCause(ctx)
	defer r.stop(nil)
	r.Progress = cmp.Or(r.Progress, &Progress{})
	for _, f := range files {
		r.Progress.TotalBytes.Add(f.size)
	}
	parallel.Each(r.ctx, files, func(i int) { r.readFile(files[i]) })
	if r.ctx.Err() != nil {
		return nil, context.Cause(r.ctx)
	}
	return collect(files, request), nil
}

// guarded keeps a fault of kernmap's own to the one file or kernel, where it would end the program.
func guarded(work func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = diag.Errorf(diag.Failed, "`kernmap` failed on this, through a fault of its own").Try("Please report it.")
		}
	}()
	return work()
}

func (r *reading) readFile(f *file) {
	var counted atomic.Int64
	advance := func(bytes int64) {
		counted.Add(bytes)
		r.Progress.Bytes.Add(bytes)
	}
	defer func() { advance(f.size - counted.Load()) }()
	if f.unread != nil {
		return
	}
	err := guarded(func() error {
		return f.use(r.Request, func(d *engine.Document) error { return r.readDocument(f, d, advance) })
	})
	if err != nil {
		f.refuse("", err)
	}
}

func (r *reading) readDocument(f *file, d *engine.Document, advance func(bytes int64)) error {
	var notes []*diag.Diagnostic
	for _, note := range d.Notes {
		if d.Has(engine.Binary) || note.Code == diag.KernelNotRead {
			f.refuse("", note)
		} else {
			notes = append(notes, note)
		}
	}
	chosen, err := d.Select()
	if err != nil && diag.From(err).Code != diag.NoSuchKernel {
		return err
	}
	chosen = slices.DeleteFunc(chosen, func(i int) bool { return d.Entries[i].Callable || !d.RunsOnChosenGPU(i) })
	total := r.Progress.Kernels.Add(int64(len(chosen)))
	if r.MaxKernels > 0 && total > int64(r.MaxKernels) {
		r.stop(diag.Errorf(diag.TooLarge, "the files have more than the limit of %d kernels", r.MaxKernels).Try("Use `kernmap audit`, or `kernmap serve PATH`."))
	}
	kernels, faults := make([]Kernel, len(d.Entries)), make([]error, len(d.Entries))
	runs := d.Split(chosen)
	parallel.Each(r.ctx, runs, func(run int) {
		r.cores <- struct{}{}
		defer func() { <-r.cores }()
		own := d
		if len(runs) > 1 {
			own = d.Fork()
		}
		for _, i := range runs[run] {
			faults[i] = guarded(func() (err error) {
				kernels[i], err = r.readKernel(f, own, i, notes)
				return err
			})
			advance(f.size / int64(len(chosen)))
		}
	})
	for i, fault := range faults {
		if fault != nil {
			f.refuse(d.Entries[i].Name, fault)
		}
	}
	f.kernels = slices.DeleteFunc(kernels, func(k Kernel) bool { return k.Profile == nil })
	return nil
}

func (r *reading) readKernel(f *file, d *engine.Document, i int, fileNotes []*diag.Diagnostic) (Kernel, error) {
	if r.ctx.Err() != nil {
		return Kernel{}, nil
	}
	l, err := d.Survey(i)
	if err != nil {
		return Kernel{}, err
	}
	entry := d.Entries[i]
	k := Kernel{
		File: f.Shown, Name: r.nameOf(entry.Name), CPU: strings.Clone(cmp.Or(entry.CPU, l.Target.CPU)), Line: entry.Line,
		Profile: r.profileOf(l, warningsOf(l, fileNotes)), from: f, entry: i,
	}
	if entry.Header != "" {
		k.File, k.Line = f.shownAs(entry.Header), 0
		if l.Span.Header != nil {
			k.Line = l.Span.Header.Line
		}
	}
	return k, nil
}

// nameOf demangles a symbol once, where a library has it for every GPU.
func (r *reading) nameOf(symbol string) *Name {
	if known, ok := r.names.Load(symbol); ok {
		return known.(*Name)
	}
	symbol = strings.Clone(symbol) // it may be a slice of a whole text
	name := &Name{Symbol: symbol, Function: engine.FunctionName(symbol)}
	if strings.HasSuffix(name.Function, ">") {
		name.Template = withoutArguments(name.Function)
	}
	known, _ := r.names.LoadOrStore(symbol, name)
	return known.(*Name)
}

// withoutArguments cuts the last list of template arguments off.
func withoutArguments(function string) string {
	depth := 0
	for i := len(function) - 1; i > 0; i-- {
		switch function[i] {
		case '>':
			depth++
		case '<':
			depth--
		}
		if depth == 0 {
			return function[:i]
		}
	}
	return ""
}

func (r *reading) profileOf(l *layout.Layout, warnings []*diag.Diagnostic) *Profile {
	var h maphash.Hash
	h.SetSeed(r.seed)
	hashShape(&h, l, warnings)
	shape := h.Sum64()
	hashSentences(&h, l, warnings)
	whole := h.Sum64()
	known, ok := r.profiles.Load(whole)
	if !ok {
		known, _ = r.profiles.LoadOrStore(whole, newProfile(l, warnings, shape))
	}
	return known.(*Profile)
}
