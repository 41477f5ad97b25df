package cli

import (
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"

	"kernmap/templates/terminal"
)

const inputsHelp = "A kernel can be LLVM IR, assembly, a code object, a HIP library or executable, or HIP or OpenCL source. " +
	"Give a path, - for the standard input, or a permalink, which is decoded here and never fetched."

// version is set by the release's linker flags.
var version string

func releaseName() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

func (c *call) overview() {
	c.out.Line(terminal.Bold.Of("kernmap"), terminal.Plain.Of(" shows where an AMDGPU kernel's arguments are: in which bytes, and in which SGPRs."))
	c.out.Heading("Usage")
	c.out.Code("kernmap COMMAND [flags] [operands]\nkernmap --version")
	c.out.Heading("Commands")
	var rows [][]terminal.Text
	var examples []string
	for _, cmd := range commands() {
		rows = append(rows, []terminal.Text{terminal.Bold.Of(cmd.name), terminal.Plain.Of(cmd.summary)})
		examples = append(examples, cmd.examples[:min(1, len(cmd.examples))]...)
	}
	c.out.Table(make([]terminal.Column, 2), rows)
	c.out.Heading("Inputs")
	c.out.Paragraph(terminal.Plain.Of(inputsHelp))
	c.out.Heading("Examples")
	c.out.Code(strings.Join(examples, "\n"))
	c.out.Line()
	c.out.Line(terminal.Plain.Of("For a command's flags and more examples: kernmap COMMAND --help"))
}

func (cmd command) usage() string {
	return strings.TrimSpace("kernmap " + cmd.name + " [flags] " + cmd.operands)
}

// help describes a command whose flags are declared.
func (c *call) help(cmd command) {
	c.out.Line(terminal.Bold.Of(cmd.usage()))
	c.out.Line()
	c.out.Paragraph(terminal.Plain.Of(strings.ToUpper(cmd.summary[:1]) + cmd.summary[1:] + "."))
	if cmd.details != "" {
		c.out.Line()
		c.out.Paragraph(terminal.Plain.Of(cmd.details))
	}
	if cmd.operands != "" {
		c.out.Line()
		c.out.Paragraph(terminal.Plain.Of(inputsHelp))
	}
	c.out.Heading("Flags")
	var rows [][]terminal.Text
	c.flags.VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			rows = append(rows, flagRow(flag))
		}
	})
	c.out.Table(make([]terminal.Column, 2), rows)
	if c.flags.Lookup(showFlag) != nil {
		c.sectionHelp()
	}
	c.out.Heading("Examples")
	c.out.Code(strings.Join(cmd.examples, "\n"))
}

func flagRow(flag *pflag.Flag) []terminal.Text {
	value, help := pflag.UnquoteUsage(flag)
	spelling := strings.TrimSpace("--" + flag.Name + " " + strings.ToUpper(value))
	if flag.Shorthand != "" {
		spelling = "-" + flag.Shorthand + ", " + spelling
	}
	switch flag.DefValue {
	case "", "false", "0", "[]":
	default:
		help += " (default " + flag.DefValue + ")"
	}
	return []terminal.Text{terminal.Bold.Of(spelling), terminal.Plain.Of(help)}
}

func (c *call) sectionHelp() {
	var rows [][]terminal.Text
	for _, section := range terminal.Sections() {
		help := section.Help
		if section.Default {
			help += " (default)"
		}
		rows = append(rows, []terminal.Text{terminal.Bold.Of(section.Name), terminal.Plain.Of(help)})
	}
	c.out.Heading("Sections")
	c.out.Table(make([]terminal.Column, 2), rows)
}
