package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"kernmap/engine"
	"kernmap/engine/audit"
	"kernmap/engine/diag"
	"kernmap/internal/jsonout"
	"kernmap/present"
	"kernmap/templates"
	"kernmap/templates/markdown"
	"kernmap/templates/sheet"
)

func auditCommand() command {
	return command{
		name: "audit", operands: "PATH...",
		summary: "sum up every kernel in some files, folders or libraries, and list those most worth a look",
		details: "Kernels whose code reads bytes that hold no argument come first, then those with a warning, then those that pass the most bytes for nothing. " +
			"Template instances and builds for several GPUs share a row where they have one layout.",
		examples: []string{
			"kernmap audit build/",
			"kernmap audit --only bad-read --top 0 kernels/",
			"kernmap audit --cpu gfx90a --sort saving librocsparse.so",
			"kernmap audit -I include --csv src/ > kernels.csv",
		},
		setup: setupAudit,
	}
}

func setupAudit(c *call) action {
	c.flags.Bool(layoutOnlyFlag, false, "leave the kernels' code out of the HTML page")
	noNames := c.noNamesFlag()
	c.flags.Bool("json", false, "print JSON, with an entry for each kernel and GPU")
	c.flags.Bool("csv", false, "print CSV, with a line for each kernel and GPU")
	c.flags.Bool("markdown", false, "print Markdown")
	c.flags.Bool("html", false, htmlHelp)
	var query audit.Query
	c.flags.StringVar((*string)(&query.Order), "sort", string(audit.ByWorth), "sort by this `KEY`: "+audit.Spell(audit.Orders))
	c.flags.BoolVar(&query.Reverse, "reverse", false, "turn the order round")
	only := c.flags.StringSlice("only", nil, "keep the kernels under any of these `TOPICS`: "+audit.Spell(audit.Topics))
	c.flags.StringVar(&query.Search, "search", "", "keep the kernels with all these `WORDS` in their name or path")
	c.flags.BoolVar(&query.Unfolded, "unfold", false, "give each instance and GPU a row of its own")
	top := c.flags.Uint("top", 20, "show `N` rows, or with 0 all; JSON, CSV and HTML have all unless this is given")
	chosen := c.auditOptionFlags()
	return func(operands []string) error {
		format, err := c.oneOf("json", "csv", "markdown", "html")
		if err != nil {
			return err
		}
		for _, topic := range *only {
			query.Only = append(query.Only, audit.Topic(topic))
		}
		if err := query.Validate(); err != nil {
			return err
		}
		paths, err := c.auditPaths(operands)
		if err != nil {
			return err
		}
		library, err := c.readLibrary(paths, chosen)
		if err != nil {
			return err
		}
		result := library.Ask(query)
		if *noNames {
			result = result.WithoutNames()
		}
		rows := len(result.Rows)
		isBrief := format == "" || format == "markdown"
		if *top > 0 && (isBrief || c.flags.Changed("top")) {
			rows = int(min(uint(rows), *top))
		}
		if err := c.writeAudit(format, library, result, rows); err != nil {
			return err
		}
		if len(library.Kernels) == 0 && len(library.Unread) > 0 {
			return diag.Errorf(diag.Unreadable, "no kernel could be read")
		}
		return nil
	}
}

func (c *call) auditOptionFlags() choices {
	return c.optionFlags("", slices.DeleteFunc(layoutOptions(), func(name string) bool { return name == "kind" || name == "run" })...)
}

// auditPaths gives the operands of one disk one project, so that each header is read once.
func (c *call) auditPaths(operands []string) ([]audit.Path, error) {
	projects := map[string]*engine.Project{}
	paths := make([]audit.Path, len(operands))
	for i, operand := range operands {
		top := diskTop(operand)
		if projects[top] == nil {
			project, err := c.diskProject(operand)
			if err != nil {
				return nil, err
			}
			projects[top] = project
		}
		paths[i] = audit.Path{Project: projects[top], Name: diskPath(operand), Shown: filepath.ToSlash(filepath.Clean(operand))}
	}
	return paths, nil
}

func (c *call) readLibrary(paths []audit.Path, chosen choices) (*audit.Library, error) {
	options, err := overlay(engine.Options{}, []choices{chosen})
	if err != nil {
		return nil, err
	}
	c.collectSeldom()
	progress := &audit.Progress{}
	if isTerminal(c.stderr) {
		defer c.watch(progress)()
	}
	return audit.Read(c.ctx, audit.Request{Paths: paths, Options: options, Translate: c.asIR, Progress: progress})
}

// asIR translates bitcode and MLIR, and leaves other content as it is.
func (c *call) asIR(name string, content *io.SectionReader) (*io.SectionReader, error) {
	if t := translatorFor(name, content); t != nil {
		return c.translate(t, content)
	}
	return content, nil
}

// watch shows an audit's progress until the function that it returns is called.
func (c *call) watch(done *audit.Progress) (stop func()) {
	line, ticker, stopped := &progress{screen: c.stderr}, time.NewTicker(progressInterval), make(chan struct{})
	go func() {
		for {
			select {
			case <-ticker.C:
				percent := 100 * done.Bytes.Load() / max(done.TotalBytes.Load(), 1)
				line.show(fmt.Sprintf("reading: %2d%%, %s", percent, present.GroupedCount(int(done.Kernels.Load()), "kernel")))
			case <-stopped:
				return
			}
		}
	}()
	return func() {
		ticker.Stop()
		stopped <- struct{}{}
		line.stop()
	}
}

func (c *call) writeAudit(format string, library *audit.Library, result *audit.Result, rows int) (err error) {
	switch format {
	case "json":
		err = c.auditJSON(result, rows)
	case "csv":
		err = sheet.Audit(c.stdout, kernelsIn(result, rows))
		if len(result.Unread) > 0 {
			c.warn(diag.Warnf(diag.Unreadable, "%s", present.UnreadHeading(result.Unread)).Try("Leave out --csv to see why."))
		}
	case "markdown":
		_, err = c.stdout.WriteString(markdown.Audit(result, rows))
	case "html":
		_, err = c.stdout.Write(templates.FileOfAudit(c.ctx, library, result, rows, c.codeOmission()))
	default:
		c.out.Audit(result, rows)
	}
	return err
}

// kernelsIn gives the kernels of the first rows.
func kernelsIn(result *audit.Result, rows int) []*audit.Kernel {
	count := 0
	for _, row := range result.Rows[:rows] {
		count += len(row.All)
	}
	return result.Kernels[:count]
}

func (c *call) auditJSON(result *audit.Result, rows int) error {
	list := c.jsonList("kernels")
	for _, k := range kernelsIn(result, rows) {
		if err := list.Add(k); err != nil {
			return err
		}
	}
	rest := *result
	rest.Kernels = []*audit.Kernel{}
	return list.Finish(rest)
}

// jsonList writes an object with one long list, indented for a person.
func (c *call) jsonList(key string) *jsonout.List {
	if isTerminal(c.unbuffered) {
		return jsonout.NewIndentedList(c.stdout, key)
	}
	return jsonout.NewList(c.stdout, key)
}
