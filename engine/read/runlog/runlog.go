// Package runlog reads the launches in a log of AMD_LOG_LEVEL. The formats are those of ROCm's clr:
// processMemObjects and submitKernelInternal in rocvirtual.cpp, and the API's own lines.
package runlog

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"kernmap/engine/kernel"
	"kernmap/engine/read/lex"
)

// Launch is what a log says of one launch. Any part may be missing from it.
type Launch struct {
	// Kernel is its name, mangled or not, and Line is where that stands.
	Kernel string
	Line   int
	// Count is how often the log launches the kernel.
	Count int
	// Arguments are in order. The log may lack some.
	Arguments []*Argument
	Shape
	// SegmentSize is 0 unless it is logged.
	SegmentSize int
}

// Shape is a launch's sizes, spelled as the options of the same names take them.
type Shape struct{ Grid, Group, Unit, DynamicLDS string }

type patterns struct{ thread, name, argument, call, packet, segment *regexp.Regexp }

var compiled = sync.OnceValue(func() patterns {
	return patterns{
		thread:   regexp.MustCompile(`(?:tid: ?(?:0x)?|\[)([0-9a-f]{4,16})\]`),
		name:     regexp.MustCompile(`(?:ShaderName ?|Kernel Name): *(.*?)(?:, device id.*)?$`),
		argument: regexp.MustCompile(`\bArg(\d+):(.*?)= *(ptr:|val:|0x)(.*)`),
		call:     regexp.MustCompile(`\b(hip\w*Launch\w*Kernel)(?:_spt)? \((.*)\)`),
		packet:   regexp.MustCompile(`(?:setup=(\d), )?grid=\[([\d, ]+)\], workgroup=\[([\d, ]+)\]`),
		segment:  regexp.MustCompile(`KernargSegmentByteSize = (\d{1,9})\b`),
	}
})

// Recognise reports whether a text logs a kernel's name or an argument.
func Recognise(text string) bool {
	if strings.Contains(text, "ShaderName :") || strings.Contains(text, "Kernel Name:") && strings.Contains(text, "workgroup=[") {
		return true
	}
	return (strings.Contains(text, "= ptr:") || strings.Contains(text, "= val:")) && compiled().argument.MatchString(text)
}

// thread is the state of one of the host's threads, whose lines are mixed with the others'.
type thread struct {
	// next gathers the call and the arguments, which come before the name. The packet comes after, and belongs to named.
	next  Launch
	named *Launch
}

type reader struct {
	patterns
	threads map[string]*thread
	// last has each kernel's last launch.
	last map[string]*Launch
	// unnamed is the last run of arguments, for a log that is cut off before any name.
	unnamed *Launch
}

// Read gives the last launch of each kernel, the latest first, since a log usually ends with the one that failed.
func Read(text string) []*Launch {
	r := reader{patterns: compiled(), threads: map[string]*thread{}, last: map[string]*Launch{}}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if mayMatter(line) {
			r.read(strings.TrimSpace(line), number)
		}
	}
	var launches []*Launch
	for _, launch := range r.last {
		launches = append(launches, launch)
	}
	if launches == nil && r.unnamed != nil {
		return []*Launch{r.unnamed}
	}
	slices.SortFunc(launches, func(a, b *Launch) int { return b.Line - a.Line })
	return launches
}

// mayMatter spares most lines the patterns.
func mayMatter(line string) bool {
	return lex.HasAny(line, "Arg", "Name", "Launch", "grid=", "Kernarg")
}

func (r *reader) threadOf(line string) *thread {
	const prefixLength = 200
	id := ""
	if match := r.thread.FindStringSubmatch(line[:min(len(line), prefixLength)]); match != nil {
		id = match[1]
	}
	if r.threads[id] == nil {
		r.threads[id] = &thread{}
	}
	return r.threads[id]
}

func (r *reader) read(line string, number int) {
	t := r.threadOf(line)
	if match := r.name.FindStringSubmatch(line); match != nil && match[1] != "" {
		launch := t.next
		launch.Kernel, launch.Line, launch.Count = match[1], number, 1
		if earlier := r.last[launch.Kernel]; earlier != nil {
			launch.Count += earlier.Count
		}
		r.last[launch.Kernel], *t = &launch, thread{named: &launch}
	} else if match := r.argument.FindStringSubmatch(line); match != nil {
		t.addArgument(match, number)
		r.unnamed = new(t.next)
	} else if match := r.call.FindStringSubmatch(line); match != nil {
		*t = thread{next: Launch{Shape: shapeOfCall(match[1], match[2])}}
	} else if strings.Contains(line, "Kernel: Returned") {
		*t = thread{} // a later name is that of another launch
	} else if t.named != nil {
		r.complete(t.named, line)
	}
}

func (t *thread) addArgument(match []string, line int) {
	index, err := strconv.Atoi(match[1])
	if err != nil || index >= kernel.MaxParams {
		return
	}
	if n := len(t.next.Arguments); n > 0 && index <= t.next.Arguments[n-1].Index { // the launch before has lost its name
		t.next = Launch{}
	}
	a := readArgument(match[2], match[3], match[4], line)
	a.Index, t.next.Arguments = index, append(t.next.Arguments, a)
	t.next.Line, t.named = line, nil
}

// complete takes what is logged after a kernel's name.
func (r *reader) complete(launch *Launch, line string) {
	if match := r.segment.FindStringSubmatch(line); match != nil {
		launch.SegmentSize, _ = strconv.Atoi(match[1]) // the pattern has only digits
	}
	if match := r.packet.FindStringSubmatch(line); match != nil && launch.Grid == "" {
		launch.Shape = shapeOfPacket(match[1], numbers(match[2]), numbers(match[3]))
	}
}

func numbers(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(", {}", r) })
}

// shapeOfPacket takes the sizes as they are, which is what OpenCL does.
func shapeOfPacket(setup string, grid, group []string) Shape {
	dimensions, err := strconv.Atoi(setup)
	if err != nil || dimensions == 0 {
		dimensions = 3
	}
	spell := func(sizes []string) string { return strings.Join(sizes[:min(len(sizes), dimensions)], ",") }
	return Shape{Grid: spell(grid), Group: spell(group), Unit: "opencl"}
}

// shapeOfCall reads a launching call's parameters. All start with the function, the grid and the group.
func shapeOfCall(function, parameters string) Shape {
	words := numbers(parameters)
	if len(words) < 9 {
		return Shape{}
	}
	shape := Shape{Grid: strings.Join(words[1:4], ","), Group: strings.Join(words[4:7], ","), Unit: "blocks", DynamicLDS: words[7]}
	switch function {
	case "hipLaunchKernel", "hipExtLaunchKernel":
		shape.DynamicLDS = words[8] // after the pointer to the arguments
	case "hipExtModuleLaunchKernel", "hipHccModuleLaunchKernel":
		shape.Unit = "hip-ext"
	}
	if strings.Trim(shape.Grid+shape.Group+shape.DynamicLDS, "0123456789,") != "" {
		return Shape{}
	}
	return shape
}
