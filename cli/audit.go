package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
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

// auditFormat is a way to write an audit, chosen by the flag of its name. rows is how many --top asks for.
type auditFormat struct {
	name, help string
	// isData says that it has every kernel unless --top is given.
	isData bool
	write  func(result *audit.Result, rows int) error
}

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

// auditFormats may use the library once it has been read.
func (c *call) auditFormats(library *audit.Library) []auditFormat {
	c.flags.Bool(layoutOnlyFlag, false, "leave the kernels' code out of the HTML page")
	return []auditFormat{
		{"json", "print JSON, with an entry for each kernel and GPU", true, c.auditJSON},
		{"csv", "print CSV, with a line for each kernel and GPU", true, func(result *audit.Result, rows int) error {
			if len(result.Unread) > 0 {
				defer c.warn(diag.Warnf(diag.Unreadable, "%s", present.UnreadHeading(result.Unread)).Try("Leave out --csv to see why."))
			}
			return sheet.Audit(c.stdout, kernelsIn(result, rows))
		}},
		{"markdown", "print Markdown", false, func(result *audit.Result, rows int) error {
			_, err := c.stdout.WriteString(markdown.Audit(result, rows))
			return err
		}},
		{"html", htmlHelp, true, func(result *audit.Result, rows int) error {
			_, err := c.stdout.Write(templates.FileOfAudit(c.ctx, library, result, rows, c.codeOmission()))
			return err
		}},
	}
}

func setupAudit(c *call) action {
	library := &audit.Library{}
	formats := c.auditFormats(library)
	for _, f := range formats {
		c.flags.Bool(f.name, false, f.help)
	}
	var query audit.Query
	c.flags.StringVar((*string)(&query.Order), "sort", string(audit.ByWorth), "sort by this `KEY`: "+audit.Spell(audit.Orders))
	c.flags.BoolVar(&query.Reverse, "reverse", false, "turn the order round")
	only := c.flags.StringSlice("only", nil, "keep the kernels under any of these `TOPICS`: "+audit.Spell(audit.Topics))
	c.flags.StringVar(&query.Search, "search", "", "keep the kernels with all these `WORDS` in their name or path")
	c.flags.BoolVar(&query.Unfolded, "unfold", false, "give each instance and GPU a row of its own")
	top := c.flags.Uint("top", 20, "show `N` rows, or with 0 all; JSON, CSV and HTML have all unless this is given")
	chosen := c.auditOptionFlags()
	return func(operands []string) error {
		formats = slices.DeleteFunc(formats, func(f auditFormat) bool { return c.flags.Lookup(f.name).Value.String() != "true" })
		if len(formats) > 1 {
			return diag.Errorf(usageCode, "--%s and --%s cannot be combined", formats[0].name, formats[1].name)
		}
		format := append(formats, auditFormat{write: c.auditText})[0]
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
		read, err := c.readLibrary(paths, chosen)
		if err != nil {
			return err
		}
		*library = *read
		result := library.Ask(query)
		rows := len(result.Rows)
		if *top > 0 && (!format.isData || c.flags.Changed("top")) {
			rows = int(min(uint(rows), *top))
		}
		if err := format.write(result, rows); err != nil {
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
	// Nearly all that an audit allocates is garbage at once. The environment wins.
	if os.Getenv("GOGC") == "" {
		defer debug.SetGCPercent(debug.SetGCPercent(200))
	}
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

func (c *call) auditText(result *audit.Result, rows int) error {
	c.out.Audit(result, rows)
	return nil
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
