package engine

import (
	"sync"

	"kernmap/engine/layout"
	"kernmap/engine/read/alias"
	"kernmap/engine/read/assembly"
	"kernmap/engine/read/isa"
	"kernmap/engine/read/stated"
	"kernmap/engine/target"
	"kernmap/engine/trace"
)

// programs saves a library's kernels from each growing its own list of instructions.
var programs = sync.Pool{New: func() any { return new(isa.Program) }}

// readCode adds to a layout what the kernel's instructions do, if the input has them.
// For a binary it passes the ones that matter to keep, which may be nil.
func readCode(facts *stated.Kernel, l *layout.Layout, keep func(isa.Excerpt)) {
	gpu, known := target.FindGPU(l.Target.CPU)
	isTooOld := known && gpu.Generation < isa.OldestGeneration
	if facts.Code == nil || !l.HasRegisters || isTooOld {
		return
	}
	program := programs.Get().(*isa.Program)
	defer programs.Put(program)
	if !facts.Code(gpu, program) {
		return
	}
	flow := trace.Follow(program, trace.EntryOf(l))
	defer flow.Release()
	if program.Binary {
		if excerpt := flow.Excerpt(assembly.FirstCodeLine(facts)); keep != nil {
			keep(excerpt)
		}
	}
	l.SetCode(flow.Code())
}

// write spells one kernel as assembly, with its symbols resolved. withCode keeps the instructions of a binary that give the same answer.
func (c *compiled) write(i int, withCode bool, names *alias.Table) (string, Options, error) {
	facts, err := c.facts(c.indices[i])
	if err != nil {
		return "", Options{}, err
	}
	options := c.options
	options.Kind, options.Kernel, options.Define = "", "", ""
	var code []byte
	l := facts.Layout(c.options.CPU)
	readCode(facts, l, func(excerpt isa.Excerpt) { code = excerpt.Append(nil) })
	if !withCode || code == nil {
		return assembly.Write(facts.WithPaddingOf(l).Renamed(l, names), ""), options, nil
	}
	return assembly.Write(facts, string(code)), options, nil
}

func (c *compiled) layoutOnly(i int, names *alias.Table) (string, Options, error) {
	return c.write(i, false, names)
}
