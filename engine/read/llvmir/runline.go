package llvmir

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"kernmap/engine/kernel"
)

// No test comes near these, and the text beyond them is not looked at.
const (
	maxRunCommands = 256
	maxRunWords    = 256
)

// runLines collects the commands of an LLVM test's "; RUN:" comments.
type runLines struct {
	commands []runCommand
	// continued says that the last line ended in a backslash.
	continued bool
}

type runCommand struct {
	words []string
	line  int
}

func (l *runLines) add(text string, line int) {
	text, continues := strings.CutSuffix(strings.TrimSpace(text), `\`)
	if !l.continued && len(l.commands) == maxRunCommands {
		return
	}
	if !l.continued {
		l.commands = append(l.commands, runCommand{line: line})
	}
	last := &l.commands[len(l.commands)-1]
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, "|", " | ")) {
		if len(last.words) == maxRunWords {
			break
		}
		last.words = append(last.words, word)
	}
	l.continued = continues
}

// choose gives the first llc command for amdgcn. One that names no target counts where the module does.
func (l *runLines) choose(moduleHasTriple bool) *kernel.RunLine {
	for _, command := range l.commands {
		at := slices.IndexFunc(command.words, func(w string) bool {
			return path.Base(w) == "llc" || strings.HasPrefix(path.Base(w), "llc-")
		})
		if at < 0 {
			continue
		}
		before, flags := command.words[:at], command.words[at+1:]
		if end := slices.Index(flags, "|"); end >= 0 {
			flags = flags[:end]
		}
		run := &kernel.RunLine{Line: command.line}
		triple := applyFlags(run, flags)
		os, cpu, isAMDGPU := parseTriple(triple)
		if !isAMDGPU && (triple != "" || !moduleHasTriple && !strings.HasPrefix(run.CPU, "gfx")) {
			continue
		}
		run.OS = os
		if run.CPU == "" {
			run.CPU = cpu
		}
		applyPipeline(run, before)
		return run
	}
	return nil
}

const beforeLLC = " before llc"

// applyPipeline looks at the commands that feed llc.
func applyPipeline(run *kernel.RunLine, words []string) {
	for _, word := range words {
		if _, version, ok := strings.Cut(word, "s/CODE_OBJECT_VERSION/"); ok && version != "" && isDigit(version[0]) {
			run.CodeObject = int(version[0] - '0')
		} else if word == "opt" || word == "sed" && !strings.Contains(strings.Join(words, " "), "CODE_OBJECT_VERSION") {
			run.NotApplied = append(run.NotApplied, word+beforeLLC)
			return
		}
	}
}

// applyFlags records llc's flags and returns the triple that they name.
func applyFlags(run *kernel.RunLine, flags []string) (triple string) {
	for i := 0; i < len(flags); i++ {
		flag := flags[i]
		name, value, hasValue := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		if !hasValue && takesValue(name) && i+1 < len(flags) {
			i++
			value = flags[i]
		}
		value = strings.Trim(value, `"'`)
		on := value != "0" && value != "false"
		number, _ := strconv.Atoi(value)
		switch {
		case flag[0] != '-':
		case name == "mtriple", name == "march" && triple == "":
			triple = value
		case name == "mcpu":
			run.CPU = value
		case name == "mattr":
			run.Features = strings.TrimPrefix(run.Features+","+value, ",")
		case name == "amdhsa-code-object-version":
			run.CodeObject = number
		case name == "amdgpu-kernarg-preload-count":
			run.PreloadCount = max(0, number)
		case name == "amdgpu-kernarg-preload":
			run.NoPreloadPass = !on
		case name == "global-isel":
			run.GlobalISel = on
		case name == "O0" || name == "O" && !on:
			run.Unoptimised = true
		case mayChangeAnswer(name):
			run.NotApplied = append(run.NotApplied, flag)
		}
	}
	return triple
}

func takesValue(flag string) bool {
	switch flag {
	case "mtriple", "march", "mcpu", "mattr", "amdhsa-code-object-version", "amdgpu-kernarg-preload-count":
		return true
	}
	return false
}

// mayChangeAnswer picks the flags that steer the backend or cut its pipeline.
func mayChangeAnswer(flag string) bool {
	for _, prefix := range []string{"amdgpu-", "disable-promote-alloca", "start-", "run-pass", "passes", "enable-new-pm"} {
		if strings.HasPrefix(flag, prefix) {
			return true
		}
	}
	return false
}

// spellRunLine writes a RUN line that asks for the same.
func spellRunLine(run *kernel.RunLine) string {
	before, words := "", []string{"llc", "-mtriple=amdgcn-amd-" + cmp.Or(run.OS, "amdhsa")}
	add := func(wanted bool, flag string) {
		if wanted {
			words = append(words, flag)
		}
	}
	add(run.CPU != "", "-mcpu="+run.CPU)
	add(run.Features != "", "-mattr="+run.Features)
	add(run.CodeObject != 0, "-amdhsa-code-object-version="+strconv.Itoa(run.CodeObject))
	add(run.PreloadCount != 0, "-amdgpu-kernarg-preload-count="+strconv.Itoa(run.PreloadCount))
	add(run.NoPreloadPass, "-amdgpu-kernarg-preload=0")
	add(run.GlobalISel, "-global-isel")
	add(run.Unoptimised, "-O0")
	for _, flag := range run.NotApplied {
		if command, isCommand := strings.CutSuffix(flag, beforeLLC); isCommand {
			before = command + " | "
		} else {
			words = append(words, flag)
		}
	}
	return "; RUN: " + before + strings.Join(words, " ")
}
