package llvmir

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/kernel"
	"kernmap/engine/read/lex"
	"kernmap/engine/target"
)

// The passes that an opt command can run and that are modelled.
const (
	attributorPass = "amdgpu-attributor"
	preloadPass    = "amdgpu-preload-kernel-arguments"
)

// What NotApplied has for a program before llc.
const (
	sedNotApplied = "sed"
	optNotApplied = "opt's "
)

// request is what a pipeline asks for, and the triple that it names.
type request struct {
	kernel.RunLine
	triple string
}

// readPipeline reads the stages up to the first llc. Without llc or opt, the request has no Line.
func readPipeline(stages []stage) *request {
	run := &request{}
	for _, s := range stages {
		switch s.program {
		case "sed":
			run.applySed(s.arguments)
		case "opt":
			run.Line = s.line
			run.applyOpt(s.arguments)
		default:
			// opt writes its GPU into the functions, where it wins over llc's flag.
			optCPU := run.CPU
			run.Line, run.RunsLLC = s.line, true
			run.applyLLC(s.arguments)
			run.InfersForNoGPU = run.Infer && optCPU == "" && run.CPU != ""
			run.CPU = cmp.Or(optCPU, run.CPU)
			return run
		}
	}
	return run
}

// applySed knows the one substitution by which LLVM's tests choose a code object version.
func (run *request) applySed(arguments []string) {
	for _, word := range arguments {
		if _, version, ok := strings.Cut(word, "s/CODE_OBJECT_VERSION/"); ok && version != "" && lex.IsDigit(version[0]) {
			run.CodeObject = int(version[0] - '0')
			return
		}
	}
	run.NotApplied = append(run.NotApplied, sedNotApplied)
}

// flag is one of a command's flags. Its value is "" where it has none.
type flag struct{ written, name, value string }

func (f flag) isOn() bool { return f.value != "0" && f.value != "false" }

func (f flag) number() int {
	n, _ := strconv.Atoi(f.value)
	return max(0, n)
}

func flagsOf(words []string) []flag {
	var flags []flag
	for i := 0; i < len(words); i++ {
		if words[i][0] != '-' {
			continue
		}
		written := words[i]
		name, value, hasValue := strings.Cut(strings.TrimLeft(written, "-"), "=")
		if !hasValue && slices.Contains(flagsWithValues, name) && i+1 < len(words) {
			i++
			value = words[i]
		}
		flags = append(flags, flag{written, name, strings.Trim(value, `"'`)})
	}
	return flags
}

var flagsWithValues = []string{"mtriple", "march", "mcpu", "mattr", "amdhsa-code-object-version", "amdgpu-kernarg-preload-count", "passes", "p"}

// applyTargetFlag records a flag that llc and opt share, and reports whether it is one.
func (run *request) applyTargetFlag(f flag) bool {
	switch f.name {
	case "mtriple":
		run.triple = f.value
	case "march":
		run.triple = cmp.Or(run.triple, f.value)
	case "mcpu":
		run.CPU = f.value
	case "mattr":
		run.Features = strings.TrimPrefix(run.Features+","+f.value, ",")
	case "amdhsa-code-object-version":
		run.CodeObject = f.number()
	default:
		return false
	}
	return true
}

func (run *request) applyLLC(words []string) {
	for _, f := range flagsOf(words) {
		switch {
		case run.applyTargetFlag(f):
		case f.name == "amdgpu-kernarg-preload-count":
			run.PreloadCount = max(run.PreloadCount, f.number())
		case f.name == "amdgpu-kernarg-preload":
			run.NoPreloadPass = !f.isOn()
		case f.name == "global-isel":
			run.GlobalISel = f.isOn()
		case f.name == "O0" || f.name == "O" && !f.isOn():
			run.Unoptimised = true
		case mayChangeAnswer(f.name):
			run.NotApplied = append(run.NotApplied, f.written)
		}
	}
}

// mayChangeAnswer picks the flags that steer the backend or cut its pipeline.
func mayChangeAnswer(flag string) bool {
	return lex.StartsWithAny(flag, "amdgpu-", "disable-promote-alloca", "start-", "run-pass", "passes", "enable-new-pm")
}

func (run *request) applyOpt(words []string) {
	var passes []string
	count := 0
	for _, f := range flagsOf(words) {
		switch {
		case run.applyTargetFlag(f), isHarmlessToOpt(f.name):
		case f.name == "amdgpu-kernarg-preload-count":
			count = f.number()
		case f.name == "passes" || f.name == "p":
			passes = append(passes, strings.FieldsFunc(f.value, func(c rune) bool { return c == ',' || c == '(' || c == ')' })...)
		case f.name == attributorPass:
			passes = append(passes, f.name)
		default:
			// In the older syntax any flag can be a pass.
			run.NotApplied = append(run.NotApplied, optNotApplied+f.written)
		}
	}
	for _, pass := range passes {
		if strings.HasPrefix(pass, attributorPass) {
			run.Infer, run.AttributorCount = true, count
		}
		switch pass {
		case preloadPass:
			run.PreloadCount = count
		case attributorPass, "amdgpu-lower-kernel-arguments", "verify", "module", "cgscc", "function":
			// llc lowers the arguments itself, and the others change nothing.
		default:
			run.NotApplied = append(run.NotApplied, optNotApplied+pass)
		}
	}
}

func isHarmlessToOpt(flag string) bool {
	return strings.HasPrefix(flag, "verify") || slices.Contains([]string{"", "S", "o", "f", "disable-output", "data-layout"}, flag)
}

// spellRunLine writes a RUN line that asks for the same.
func spellRunLine(run *kernel.RunLine) string {
	var sed, opt, llc, passes []string
	add := func(words *[]string, wanted bool, word string) {
		if wanted {
			*words = append(*words, word)
		}
	}
	count := func(n int) string { return "-amdgpu-kernarg-preload-count=" + strconv.Itoa(n) }
	add(&passes, run.Infer, attributorPass)
	add(&opt, run.AttributorCount != 0, count(run.AttributorCount))
	add(&opt, run.Infer && run.CPU != "" && !run.InfersForNoGPU, "-mcpu="+run.CPU)
	add(&llc, run.CPU != "", "-mcpu="+run.CPU)
	features := target.RelevantFeatures(run.Features)
	add(&llc, features != "", "-mattr="+features)
	add(&llc, run.CodeObject != 0, "-amdhsa-code-object-version="+strconv.Itoa(run.CodeObject))
	add(&llc, run.PreloadCount != 0, count(run.PreloadCount))
	add(&llc, run.NoPreloadPass, "-amdgpu-kernarg-preload=0")
	add(&llc, run.GlobalISel, "-global-isel")
	add(&llc, run.Unoptimised, "-O0")
	for _, word := range run.NotApplied {
		switch optWord, isOpts := strings.CutPrefix(word, optNotApplied); {
		case word == sedNotApplied:
			sed = append(sed, "sed |")
		case isOpts && strings.HasPrefix(optWord, "-"):
			opt = append(opt, optWord)
		case isOpts:
			passes = append(passes, optWord)
		default:
			llc = append(llc, word)
		}
	}
	add(&opt, passes != nil, "-passes="+strings.Join(passes, ","))
	if opt != nil {
		opt = slices.Concat([]string{"opt"}, opt, []string{"|"})
	}
	start := []string{"llc", "-mtriple=amdgcn-amd-" + cmp.Or(run.OS, "amdhsa")}
	return "; RUN: " + strings.Join(slices.Concat(sed, opt, start, llc), " ")
}
