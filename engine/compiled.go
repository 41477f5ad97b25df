package engine

import (
	"io"
	"strconv"
	"strings"

	"kernmap/engine/answer/launch"
	"kernmap/engine/diag"
	"kernmap/engine/layout"
	"kernmap/engine/read/assembly"
	"kernmap/engine/read/codeobject"
	"kernmap/engine/read/stated"
	"kernmap/engine/target"
)

// compiled answers for assembly and binaries, which state their layout.
type compiled struct {
	// facts reads a kernel by its index in the file. indices has that for each of the Document's Entries.
	facts   func(int) (*stated.Kernel, error)
	indices []int
	options Options
	// file is set for a binary.
	file *codeobject.File
	// describe, unless nil, adds what the source says of the arguments.
	describe func(*layout.Layout)
	// aliases has the names that other files give the arguments of some Entries.
	aliases map[int][]string
}

// isBinary recognises the first bytes of the files that are not text.
func isBinary(head []byte) bool { return codeobject.Recognise(head) }

func openBinary(data io.ReaderAt, size int64, options Options) (*Document, error) {
	file, err := codeobject.Open(data, size)
	if err != nil {
		return nil, err
	}
	d := &Document{Kind: Object, Options: options, Entries: make([]Entry, len(file.Entries))}
	for i, entry := range file.Entries {
		d.Entries[i] = Entry{Name: entry.Name, CPU: entry.TargetID}
	}
	for _, cause := range file.Skipped {
		cause.Severity = diag.Warning
		cause.Prefix("a part of the file is skipped: ")
	}
	d.Notes = file.Skipped
	if err := d.stateFrom(file.Kernel); err != nil {
		return nil, err
	}
	d.compiled.file = file
	return d, nil
}

func (d *Document) readAssembly(clean string) error {
	gpu, _ := target.FindGPU(d.Options.CPU)
	file, err := assembly.Read(clean, assembly.GPUSymbols(gpu.Name)+d.Options.Define)
	if err != nil {
		return err
	}
	for _, k := range file.Kernels {
		d.Entries = append(d.Entries, Entry{Name: k.Name(), CPU: k.Target(), Line: k.Span.Line})
	}
	d.Notes = append(d.Notes, file.Notes...)
	return d.stateFrom(func(i int) (*stated.Kernel, error) { return file.Kernels[i], nil })
}

// stateFrom makes the Document answer from stated facts. Of a file for several GPUs it keeps the chosen one's kernels.
func (d *Document) stateFrom(facts func(int) (*stated.Kernel, error)) error {
	cpu, gpus := d.Options.CPU, d.GPUs()
	if _, known := target.FindGPU(cpu); cpu != "" && !known && len(gpus) == 0 {
		return badOption("cpu", cpu, "a GPU such as gfx942")
	}
	choose := cpu != "" && len(gpus) > 1
	c := &compiled{facts: facts, options: d.Options}
	kept := d.Entries[:0]
	for i, entry := range d.Entries {
		if !choose || builtFor(entry.CPU, cpu) {
			kept, c.indices = append(kept, entry), append(c.indices, i)
		}
	}
	if len(kept) == 0 {
		return diag.Errorf(diag.NoSuchGPU, "the file has no code for %s", cpu).Try("Choose one of %s.", strings.Join(gpus, ", "))
	}
	d.Entries, d.reader, d.compiled = kept, c, c
	return nil
}

// builtFor reports whether code for a target id runs on the chosen GPU. A setting that either leaves out fits both ways.
func builtFor(targetID, choice string) bool {
	name, settings, _ := strings.Cut(strings.ToLower(choice), ":")
	if gpu, ok := target.FindGPU(name); ok {
		name = gpu.Name
	}
	for setting := range strings.SplitSeq(settings, ":") {
		if strings.Contains(targetID, strings.TrimRight(setting, "+-")) && !strings.Contains(targetID, setting) {
			return false
		}
	}
	return stated.Processor(targetID) == name
}

func (c *compiled) kernel(i int) (*Kernel, error) {
	facts, err := c.facts(c.indices[i])
	if err != nil {
		return nil, err
	}
	k := &Kernel{Layout: aliased(facts, c.options.CPU, c.aliases[i])}
	if c.describe != nil {
		c.describe(k.Layout)
	}
	readCode(facts, k.Layout, nil)
	k.Settings = fixedSettings(k.Target.CPU, facts.CodeObject, k.Target.OS)
	if m := facts.Metadata; m != nil {
		k.Limits = launch.Limits{
			Required: m.RequiredGroupSize, MaxItems: m.MaxGroupItems.N, Uniform: m.UniformGroups.N != 0,
			MaxGroups: []int{m.MaxGroups[0].N, m.MaxGroups[1].N, m.MaxGroups[2].N},
		}
	}
	if facts.Target() == "" {
		// Assembly may leave the GPU to the command line.
		_, k.Settings[0].Origin = choose(c.options, "cpu", c.options.CPU, "", "", "")
	}
	if ignored := c.ignoredOptions(facts, k.Target); len(ignored) > 0 {
		k.Notes = append(k.Notes, diag.Notef(diag.OptionFixed, "the kernel is compiled already, so this does not apply: %s",
			strings.Join(ignored, ", ")).Try("Give its IR or source to try other options."))
	}
	return k, nil
}

// fixedSettings has the GPU first. A value is empty where the file does not record it.
func fixedSettings(cpu string, codeObject int, os string) []Setting {
	version := ""
	if codeObject != 0 {
		version = strconv.Itoa(codeObject)
	}
	return []Setting{
		{"cpu", cpu, Fixed}, {"llvm", "", Fixed}, {"code-object", version, Fixed},
		{"os", os, Fixed}, {"preload", "", Fixed}, {"infer", "", Fixed},
	}
}

// ignoredOptions lists those that ask for something else than the kernel was compiled with.
func (c *compiled) ignoredOptions(facts *stated.Kernel, t layout.Target) (ignored []string) {
	o := c.options
	add := func(isIgnored bool, option string) {
		if isIgnored {
			ignored = append(ignored, option)
		}
	}
	preloadsNothing := facts.Descriptor != nil && facts.Descriptor[stated.PreloadLength].N == 0
	add(o.CPU != "" && facts.Target() != "" && !builtFor(facts.Target(), o.CPU), "cpu "+o.CPU)
	add(o.LLVM != 0, "llvm "+strconv.Itoa(o.LLVM))
	add(o.CodeObject != 0 && o.CodeObject != t.CodeObject, "code-object "+strconv.Itoa(o.CodeObject))
	add(o.OS != "" && o.OS != t.OS, "os "+o.OS)
	add(o.Preload != nil && (*o.Preload != 0 || !preloadsNothing), "preload")
	add(o.Infer, "infer")
	return ignored
}
