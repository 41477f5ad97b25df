package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kernmap/engine"
	"kernmap/engine/answer/diff"
	"kernmap/engine/diag"
	"kernmap/templates"
	"kernmap/templates/markdown"
	"kernmap/templates/workflow"
)

// treeDiff is diff for two folders or two commits.
type treeDiff struct {
	*call
	git             *bool
	settings, marks *string
}

// snapshot is a folder or a commit.
type snapshot struct {
	name    string
	files   fs.FS
	digests map[string]string
}

// operandTrees are the two sides, with the folder within them from which the user's paths start.
type operandTrees struct {
	sides [2]snapshot
	here  string
	paths []string
}

func (c *call) treeFlags() treeDiff {
	return treeDiff{
		call:     c,
		git:      c.flags.Bool("git", false, "compare two commits, with no checkout: the operands are BASE..HEAD or BASE...HEAD, and then any PATHs"),
		settings: c.flags.String("settings", "", "for folders and commits, read `FILE` in place of their "+settingsName),
		marks:    c.flags.String("marks", "", "for folders and commits, write to `FILE` the commands that mark lines in GitHub Actions"),
	}
}

func (t treeDiff) applyTo(operands []string) bool {
	return *t.git || len(operands) > 1 && slices.ContainsFunc(operands[:2], isTree)
}

// isTree is false for a folder of Triton's cache, which is one kernel.
func isTree(name string) bool {
	return isFolder(name) && !engine.IsTritonFolder(os.DirFS(name), ".")
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// checkUnused refuses, for single files, what only folders and commits take.
func (t treeDiff) checkUnused(operands []string) error {
	if len(operands) > 2 {
		return diag.Errorf(usageCode, "diff was given %s", diag.Count(len(operands), "operand")).Try("Only folders and commits take PATHs. See kernmap diff --help.")
	}
	return t.refuse("single files", "settings", "marks")
}

func (t treeDiff) refuse(what string, flags ...string) error {
	for _, name := range flags {
		if t.flags.Changed(name) {
			return diag.Errorf(usageCode, "--%s does not apply to %s", name, what)
		}
	}
	return nil
}

func (t treeDiff) compare(operands []string, layers [2][]choices, failing diff.Verdict) error {
	if err := t.refuse("folders or commits", "svg", "link", "kind", "old-kind", "new-kind", "compile-commands"); err != nil {
		return err
	}
	noNames, _ := t.flags.GetBool(noNamesFlag) // comparisonFormats declares it
	if noNames && *t.marks != "" {
		return diag.Errorf(usageCode, "--marks and --no-names cannot be combined, since a mark names its file")
	}
	format, err := t.comparisonFormat()
	if err != nil {
		return err
	}
	open := t.openFolders
	if *t.git {
		open = t.openCommits
	}
	opened, err := open(operands)
	if err != nil {
		return err
	}
	trees, err := t.trees(opened, layers)
	if err != nil {
		return err
	}
	t.collectSeldom()
	comparison, err := trees.Compare(t.ctx)
	if err != nil {
		return err
	}
	if noNames {
		comparison = trees.WithoutNames(t.ctx, comparison)
	}
	if err := t.write(trees, comparison, format, failing); err != nil {
		return err
	}
	if comparison.Verdict.AtLeast(failing) {
		return errDiffers
	}
	return nil
}

func (t treeDiff) write(trees engine.Trees, comparison *engine.TreeComparison, format string, failing diff.Verdict) (err error) {
	switch format {
	case "json":
		err = t.json(comparison)
	case "html":
		_, err = t.stdout.Write(templates.FileOfTrees(t.ctx, trees, comparison, t.codeOmission()))
	case "markdown":
		_, err = t.stdout.WriteString(markdown.TreeComparison(comparison))
	default:
		t.out.TreeComparison(comparison)
	}
	if err != nil || *t.marks == "" {
		return err
	}
	return os.WriteFile(*t.marks, []byte(workflow.Marks(comparison, failing)), 0o600)
}

// trees reads each side under its own settings. What is ignored is the old side's to say, so that no change can hide itself.
func (t treeDiff) trees(opened operandTrees, layers [2][]choices) (trees engine.Trees, err error) {
	for _, name := range opened.paths {
		trees.Paths = append(trees.Paths, path.Join(opened.here, filepath.ToSlash(name)))
	}
	own, err := t.settingsOfBoth(opened)
	if err != nil {
		return trees, err
	}
	for side, s := range opened.sides {
		options, err := overlay(engine.Options{}, append([]choices{{macroFlags: own[side].macros()}}, layers[side]...))
		if err != nil {
			return trees, err
		}
		trees.Sides[side] = engine.Tree{Project: t.project(opened, side, own[side]), Options: options, Digests: s.digests}
	}
	trees.Ignored, trees.Launchers = own[engine.Old].Ignore, own[engine.New].launchers()
	return trees, nil
}

// settingsOfBoth lets an old side without sound settings borrow the new side's build, which they then only describe.
func (t treeDiff) settingsOfBoth(opened operandTrees) ([2]settings, error) {
	after, err := t.settingsOf(opened.sides[engine.New])
	if err != nil || *t.settings != "" {
		return [2]settings{after, after}, err
	}
	before, err := t.settingsOf(opened.sides[engine.Old])
	if err != nil || opened.sides[engine.Old].digests[settingsName] == "" {
		before = settings{Include: after.Include, Define: after.Define}
	}
	return [2]settings{before, after}, nil
}

func (t treeDiff) settingsOf(side snapshot) (settings, error) {
	name := settingsName + " of " + side.name
	s, err := readSettings(side.files)
	if *t.settings != "" {
		text, unread := t.readText(*t.settings)
		if unread != nil {
			return s, unread
		}
		name = *t.settings
		s, err = parseSettings([]byte(text))
	}
	if err != nil {
		return s, &inputError{name: name, err: err}
	}
	return s, nil
}

// project takes a folder of -I from the sides if either has it, and otherwise from the disk, as for a submodule.
func (t treeDiff) project(opened operandTrees, side int, own settings) *engine.Project {
	files := mounted{opened.sides[side].files, map[string]fs.FS{}}
	project := &engine.Project{Files: files, IsRepository: true}
	for n, folder := range t.build.include {
		within := path.Join(opened.here, filepath.ToSlash(folder))
		if filepath.IsAbs(folder) || !opened.hasFolder(within) {
			within = fmt.Sprintf("(-I %d)", n+1)
			files.folders[within] = os.DirFS(folder)
			if side == engine.New && !isFolder(folder) {
				t.warn(diag.Warnf(diag.NoFolder, "-I names %s, which is no folder", folder))
			}
		}
		project.Include = append(project.Include, within)
	}
	for _, folder := range own.Include {
		project.Include = append(project.Include, path.Clean(folder))
	}
	return project
}

func (o operandTrees) hasFolder(name string) bool {
	for _, side := range o.sides {
		if info, err := fs.Stat(side.files, name); err == nil && info.IsDir() {
			return true
		}
	}
	return false
}

// mounted is a file system with other ones as folders at its top. It shows no links, since those of a side are followed already.
type mounted struct {
	top     fs.FS
	folders map[string]fs.FS
}

func (m mounted) locate(name string) (fs.FS, string) {
	first, rest, _ := strings.Cut(name, "/")
	if folder, ok := m.folders[first]; ok {
		return folder, path.Clean(rest)
	}
	return m.top, name
}

func (m mounted) Open(name string) (fs.File, error) {
	files, within := m.locate(name)
	return files.Open(within)
}

func (m mounted) Stat(name string) (fs.FileInfo, error) { return fs.Stat(m.locate(name)) }
