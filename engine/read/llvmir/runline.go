package llvmir

import (
	"cmp"
	"path"
	"slices"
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

// stage is one program of a pipeline.
type stage struct {
	program   string
	arguments []string
	line      int
}

// stages cuts a command at its pipes, and keeps the programs that can change a module or compile it.
func (c runCommand) stages() []stage {
	var stages []stage
	for words := c.words; len(words) > 0; {
		end := slices.Index(words, "|")
		if end < 0 {
			end = len(words)
		}
		// A program can follow a wrapper such as "not" or "env".
		if at := slices.IndexFunc(words[:end], func(word string) bool { return programOf(word) != "" }); at >= 0 {
			stages = append(stages, stage{programOf(words[at]), words[at+1 : end], c.line})
		}
		words = words[min(end+1, len(words)):]
	}
	return stages
}

func programOf(word string) string {
	name, _, _ := strings.Cut(path.Base(word), "-")
	if name == "llc" || name == "opt" || name == "sed" {
		return name
	}
	return ""
}

// output names the temporary file that a command writes, or is "".
func (c runCommand) output() string {
	for i := 1; i < len(c.words); i++ {
		if before := c.words[i-1]; (before == "-o" || before == ">") && strings.HasPrefix(c.words[i], "%t") {
			return c.words[i]
		}
	}
	return ""
}

// pipelines gives the stages of each command. Those of a command that only writes a later one's input go before that one's.
func (l *runLines) pipelines() [][]stage {
	pipelines := make([][]stage, len(l.commands))
	var inputs []int
	writers := map[string]int{}
	for i, command := range l.commands {
		pipelines[i] = command.stages()
		output := command.output()
		for _, word := range command.words {
			writer, isWritten := writers[strings.TrimPrefix(word, "<")]
			if isWritten && word != output && len(pipelines[i]) > 0 {
				pipelines[i], inputs = slices.Concat(pipelines[writer], pipelines[i]), append(inputs, writer)
				break
			}
		}
		if output != "" && len(pipelines[i]) > 0 && !slices.ContainsFunc(pipelines[i], stage.isLLC) {
			writers[output] = i
		}
	}
	for _, i := range inputs {
		pipelines[i] = nil
	}
	return pipelines
}

func (s stage) isLLC() bool { return s.program == "llc" }

// forAMDGPU lists what the llc and opt commands for amdgcn ask for. One that names no target counts where the module does.
func (l *runLines) forAMDGPU(moduleHasTriple bool) []*kernel.RunLine {
	var runs []*kernel.RunLine
	for _, stages := range l.pipelines() {
		run := readPipeline(stages)
		os, cpu, isAMDGPU := parseTriple(run.triple)
		impliesAMDGPU := run.triple == "" && (moduleHasTriple || strings.HasPrefix(run.CPU, "gfx"))
		if run.Line != 0 && (isAMDGPU || impliesAMDGPU) {
			run.OS, run.CPU = os, cmp.Or(run.CPU, cpu)
			runs = append(runs, &run.RunLine)
		}
	}
	return runs
}
