package engine

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
	"kernmap/internal/parallel"
)

// Launcher pairs the struct that host code fills with the kernels that it is passed to.
type Launcher struct {
	// File defines Struct, which may be empty where the file has no other.
	File, Struct string
	// Kernels are patterns of matchPath. Name, unless empty, chooses among the kernels of those files.
	Kernels []string
	Name    string
}

// LauncherPlace is where a launcher's struct is defined.
type LauncherPlace struct {
	Struct string `json:"struct"`
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
}

func (c *treeComparer) checkLaunchers(ctx context.Context) []*finding {
	tree := c.Sides[New]
	var findings []*finding
	for _, launcher := range c.Launchers {
		found, err := tree.checkLauncher(ctx, launcher)
		if err != nil {
			found = append(found, fileFinding(launcher.File, "its struct cannot be held against its kernels", causeOf(New, err)))
		}
		findings = append(findings, found...)
	}
	return findings
}

func (t Tree) checkLauncher(ctx context.Context, launcher Launcher) ([]*finding, error) {
	side, place, err := t.layOutStruct(launcher)
	if err != nil {
		return nil, err
	}
	t.Options.Kernel = launcher.Name
	var findings []*finding
	for _, pattern := range launcher.Kernels {
		found := slices.Concat(parallel.Map(ctx, t.matching(pattern), func(name string) []*finding { return t.holdAgainst(side, name) })...)
		if len(found) == 0 {
			err = diag.Errorf(diag.NoSuchKernel, "no kernel of the launcher is at `%s`", pattern)
		}
		findings = append(findings, found...)
	}
	for _, f := range findings {
		f.launcher = place
	}
	return withoutRepeats(findings), err
}

func (t Tree) layOutStruct(launcher Launcher) (diff.Side, *LauncherPlace, error) {
	name, options := path.Clean(launcher.File), t.Options
	if t.Digests[name] == "" {
		return diff.Side{}, nil, fs.ErrNotExist
	}
	options.Kind, options.Kernel = Host, launcher.Struct
	d, err := t.Project.Open(name, options)
	if err != nil {
		return diff.Side{}, nil, err
	}
	// The reader takes a file's only struct under any name, and guesses among several.
	host, entry := d.structs.host, d.Entries[0]
	if launcher.Struct != "" && host.Find(launcher.Struct) < 0 {
		return diff.Side{}, nil, diag.Errorf(diag.NoSuchKernel, "no struct is named %q", launcher.Struct)
	}
	if launcher.Struct == "" && len(host.Names) > 1 {
		return diff.Side{}, nil, diag.Errorf(diag.NoSuchKernel, "the launcher must name one of the structs %s", strings.Join(host.Names, ", "))
	}
	l, err := d.comparedLayout(0)
	return diff.Side{Layout: l, Dialect: diff.HostStruct, Title: entry.Name}, &LauncherPlace{entry.Name, name, entry.Line}, err
}

// holdAgainst checks a struct against each chosen kernel of a file.
func (t Tree) holdAgainst(host diff.Side, name string) (findings []*finding) {
	v := t.open(name)
	defer v.close()
	if err := cmp.Or(v.unreadable, unlessKernelless(v.fault)); err != nil {
		return []*finding{fileFinding(name, "it is paired with a launcher, and cannot be read", causeOf(New, err))}
	}
	for _, i := range v.kernels() {
		f, title := &finding{at: [2]site{New: v.siteOf(i)}}, FunctionName(v.document.Entries[i].Name)
		l, err := v.document.comparedLayout(i)
		if err == nil {
			f.Kernel = diff.Kernels(host, diff.Side{Layout: l, Dialect: v.document.dialect(), Title: title})
		} else {
			f.Kernel = doubted(title, "it is paired with a launcher, and cannot be laid out", causeOf(New, err))
		}
		findings = append(findings, f)
	}
	return findings
}
