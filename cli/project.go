package cli

import (
	"os"
	"path/filepath"
	"strings"

	"kernmap/engine"
	"kernmap/engine/diag"
)

const (
	commandsName = "compile_commands.json"
	// macroFlags is the key of the choices that holds -D and -U. They apply whichever define option wins.
	macroFlags = "-D"
)

// buildFlags stand for the compiler's command line.
type buildFlags struct {
	include  []string
	commands string
	// checked says that missing folders have been reported.
	checked bool
}

// declareBuildFlags declares -I, -D, -U and --compile-commands. The macros join the define option.
func (c *call) declareBuildFlags(chosen choices) {
	c.flags.StringArrayVarP(&c.build.include, "include-dir", "I", nil, "look for the headers of source in `DIR` too")
	c.flags.VarP(macroFlag{"-D", chosen}, "define-macro", "D", "define one `MACRO`, as a compiler does: -DN=4")
	c.flags.VarP(macroFlag{"-U", chosen}, "undefine-macro", "U", "confirm that the build does not define a `MACRO`")
	c.flags.StringVarP(&c.build.commands, "compile-commands", "p", "", "take -I, -D and the like from the "+commandsName+" at `PATH`, or in that folder")
}

// macroFlag is the pflag.Value of -D or -U.
type macroFlag struct {
	flag   string
	chosen choices
}

func (macroFlag) String() string { return "" }
func (macroFlag) Type() string   { return "MACRO" }

func (m macroFlag) Set(macro string) error {
	m.chosen[macroFlags] += " " + m.flag + macro
	return nil
}

// diskProject gives the disk that holds a file as a project, under the build flags. Its paths are those of diskPath.
func (c *call) diskProject(file string) (*engine.Project, error) {
	project := &engine.Project{Files: os.DirFS(diskTop(file)), Here: diskPath(".")}
	for _, folder := range c.build.include {
		if info, err := os.Stat(folder); (err != nil || !info.IsDir()) && !c.build.checked {
			c.warn(diag.Warnf(diag.NoFolder, "-I names %s, which is no folder", folder))
		}
		project.Include = append(project.Include, diskPath(folder))
	}
	c.build.checked = true
	var err error
	if c.build.commands != "" {
		project.Commands, err = readCommands(c.build.commands)
	}
	return project, err
}

// diskTop is the top folder of the disk that holds a file.
func diskTop(name string) string {
	absolute, _ := filepath.Abs(name) // without a working folder, no file is found either
	return filepath.VolumeName(absolute) + string(filepath.Separator)
}

// diskPath is a file's path from the top of its disk.
func diskPath(name string) string {
	absolute, _ := filepath.Abs(name) // as in diskTop
	return filepath.ToSlash(filepath.Clean(strings.TrimPrefix(absolute, diskTop(name))))
}

func readCommands(name string) (*engine.Commands, error) {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		name = filepath.Join(name, commandsName)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	commands, err := engine.ReadCommands(data, func(file string) string {
		if !filepath.IsAbs(file) {
			file = filepath.Join(filepath.Dir(name), file)
		}
		return diskPath(file)
	})
	if err != nil {
		return nil, &inputError{name: name, err: err}
	}
	return commands, nil
}
