package cli

import (
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
	"kernmap/permalink"
	"kernmap/templates"
	"kernmap/templates/markdown"
	"kernmap/templates/svg"
)

func diffCommand() command {
	return command{
		name: "diff", operands: "OLD [NEW] [PATH...]",
		summary: "say whether a change moved an argument, cost an SGPR or broke the host code",
		details: "OLD and NEW are inputs of any kinds, a host struct among them; /dev/null stands for a file that was added or deleted. " +
			"Two folders, or two commits with --git, are compared kernel by kernel, within the PATHs if there are any. " +
			"A lone operand is a unified diff, a comparison's permalink, or one input to compare under --old- and --new- options. " +
			"The exit code is 0 where nothing that could move an argument has changed, 1 if layout or registers have or may have, and 2 for an error.",
		examples: []string{
			"kernmap diff before.ll after.ll",
			"kernmap diff --old-cpu gfx90a --new-cpu gfx942 kernel.ll",
			"kernmap diff launch_args.h kernel.hsaco",
			"kernmap diff --git origin/main...HEAD",
			"git diff -U9999 kernel.ll | kernmap diff --markdown -",
		},
		setup: setupDiff,
	}
}

func setupDiff(c *call) action {
	write := c.comparisonFormats()
	failOn := c.flags.String("fail-on", "change", "exit 1 on `WHAT`: host (host code must or may have to change, or the code reads more), change (any known one) or doubt (also what is not compared)")
	trees := c.treeFlags()
	both := c.optionFlags("", layoutOptions()...)
	sides := [2][]choices{{both, c.sideFlags("old")}, {both, c.sideFlags("new")}}
	return func(operands []string) error {
		threshold, err := failingVerdict(*failOn)
		if err != nil {
			return err
		}
		if trees.applyTo(operands) {
			return trees.compare(operands, sides, threshold)
		}
		if err := trees.checkUnused(operands); err != nil {
			return err
		}
		inputs, view, err := c.openPair(operands, sides)
		if err != nil {
			return err
		}
		comparison, err := c.compare(inputs)
		if err != nil {
			return err
		}
		if err := write(comparison, view); err != nil {
			return err
		}
		if comparison.Verdict.AtLeast(threshold) {
			return errDiffers
		}
		return nil
	}
}

// sideFlags declares the options of one side. One of them stands for all in the help.
func (c *call) sideFlags(side string) choices {
	chosen := c.optionFlags(side+"-", layoutOptions()...)
	for _, name := range layoutOptions() {
		flag := c.flags.Lookup(side + "-" + name)
		flag.Hidden = name != "cpu"
		flag.Usage = "the GPU of the " + side + " side alone; every option above has an --" + side + "- form"
	}
	return chosen
}

func failingVerdict(word string) (diff.Verdict, error) {
	switch word {
	case "host":
		return diff.Undecided, nil
	case "change":
		return diff.KernelAdded, nil
	case "doubt":
		return diff.NoKnownChange, nil
	}
	return "", diag.Errorf(usageCode, "fail-on cannot be %q", word).Try("Give host, change or doubt.")
}

// compare ties an error to the input that it is about.
func (c *call) compare(inputs [2]*input) (*engine.Comparison, error) {
	comparison, err := engine.Compare(c.ctx, inputs[engine.Old].Document, inputs[engine.New].Document)
	if side, ok := engine.FaultySide(err); ok {
		return nil, inputs[side].fault(err)
	}
	return comparison, err
}

// openPair opens the two sides. The input of a file that does not exist has no Document.
func (c *call) openPair(operands []string, layers [2][]choices) (inputs [2]*input, view url.Values, err error) {
	if len(operands) == 1 {
		return c.openLone(operands[0], layers)
	}
	for side, operand := range operands {
		if isAbsent(operand) {
			inputs[side] = &input{}
			continue
		}
		inputs[side], err = c.open(operand, layers[side]...)
		if err != nil {
			inputs, err = c.openHeaders(operands, err, layers)
			return inputs, nil, err
		}
	}
	return inputs, nil, nil
}

// openHeaders opens two versions of a source file of which one has no kernel and no struct, as the sides of a diff.
// It hands back a fault of any other sort.
func (c *call) openHeaders(operands []string, fault error, layers [2][]choices) (inputs [2]*input, err error) {
	files := slices.DeleteFunc(slices.Clone(operands), isAbsent)
	name := filepath.Base(files[len(files)-1])
	if filepath.Ext(files[0]) != filepath.Ext(name) || !engine.OnlyDeclares(name, fault) {
		return inputs, fault
	}
	for side, operand := range operands {
		text := engine.Absent
		if !isAbsent(operand) {
			text, err = c.readText(operand)
		}
		if err == nil {
			inputs[side], err = openSide(operand, permalink.Side{Text: engine.AsFile(name, text)}, layers[side]...)
		}
		if err != nil {
			break
		}
	}
	return inputs, err
}

func isAbsent(operand string) bool {
	return operand == engine.Absent || strings.EqualFold(operand, os.DevNull)
}

// openLone takes both sides from one operand.
func (c *call) openLone(operand string, layers [2][]choices) (inputs [2]*input, view url.Values, err error) {
	text, content, name := operand, (*io.SectionReader)(nil), "<link>"
	if !permalink.IsLink(operand) {
		content, err = c.content(operand)
		if err != nil {
			return inputs, nil, err
		}
		name = displayName(operand)
		text, _ = engine.ReadText(content) // what is no text is no diff
	}
	state, holdsBoth, err := permalink.Pair(text)
	if err == nil && !holdsBoth && len(layers[engine.Old][1])+len(layers[engine.New][1]) == 0 {
		err = diag.Errorf(usageCode, "%s is one input, and no unified diff", name).
			Try("Give a second input, or options for one side, such as --new-cpu gfx90a.")
	}
	for side := 0; side < len(inputs) && err == nil; side++ {
		var options engine.Options
		switch {
		case state.IsComparison() && state.Sides[side].Text == engine.Absent:
			inputs[side] = &input{}
		case state.IsComparison():
			inputs[side], err = openSide(name+" ("+engine.SideName(side)+" side)", state.Sides[side], layers[side]...)
		default:
			options, err = overlay(options, layers[side])
			if err == nil {
				inputs[side], err = c.openWithHeaders(operand, content, options)
			}
		}
	}
	return inputs, state.View, err
}

// comparisonFormats declares the flags that choose how a comparison is written.
func (c *call) comparisonFormats() func(*engine.Comparison, url.Values) error {
	for i, help := range []string{"print JSON", markdownHelp, svgHelp, htmlHelp, "print a permalink to the comparison"} {
		c.flags.Bool(comparisonFormatNames[i], false, help)
	}
	links := c.linkFlags()
	return func(whole *engine.Comparison, view url.Values) error {
		format, err := c.comparisonFormat()
		if err != nil {
			return err
		}
		comparison, focus, view := links.reduceComparison(whole, view, format)
		offer := func(base string) (permalink.Offers, error) {
			return permalink.OfferComparison(base, comparison, focus, view), nil
		}
		switch format {
		case "json":
			return c.json(comparison)
		case "svg":
			c.warnOfOthers(focus.Name, len(comparison.Kernels))
			_, err := c.stdout.Write(svg.Comparison(comparison, focus))
			return err
		case "html":
			_, err := c.stdout.Write(templates.FileOfComparison(c.ctx, comparison, focus))
			return err
		case "markdown":
			return links.writeMarkdown(offer, func(links markdown.Links) (string, error) { return markdown.Comparison(comparison, links), nil })
		case "link":
			return links.writeLink(offer)
		}
		c.out.Comparison(comparison)
		return nil
	}
}

var comparisonFormatNames = [...]string{"json", "markdown", "svg", "html", "link"}

// comparisonFormat is empty for text.
func (c *call) comparisonFormat() (string, error) { return c.oneOf(comparisonFormatNames[:]...) }
