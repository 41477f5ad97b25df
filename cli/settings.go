package cli

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strings"

	"go.yaml.in/yaml/v4"

	"kernmap/engine"
	"kernmap/engine/diag"
)

// settingsName is the file at the top of a repository that holds its settings.
const settingsName = ".kernmap.yml"

// settings are what a repository says of itself. Its paths start at its top.
type settings struct {
	// Base is the address that links lead to.
	Base      string `yaml:"base"`
	Include   list   `yaml:"include"`
	Define    list   `yaml:"define"`
	Ignore    list   `yaml:"ignore"`
	Launchers []struct {
		File    string `yaml:"file"`
		Struct  string `yaml:"struct"`
		Kernels list   `yaml:"kernels"`
		Name    string `yaml:"name"`
	} `yaml:"launchers"`
}

// list takes a lone string too.
type list []string

func (l *list) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = list{node.Value}
		return nil
	}
	return node.Decode((*[]string)(l))
}

// readSettings gives empty settings where the files have none.
func readSettings(files fs.FS) (settings, error) {
	data, err := fs.ReadFile(files, settingsName)
	if errors.Is(err, fs.ErrNotExist) {
		return settings{}, nil
	}
	if err != nil {
		return settings{}, err
	}
	return parseSettings(data)
}

func parseSettings(data []byte) (s settings, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	if err := decoder.Decode(&s); err != nil && !errors.Is(err, io.EOF) {
		cause, _, _ := strings.Cut(err.Error(), " in type ")
		return s, diag.Errorf(diag.BadOption, "%s", strings.Join(strings.Fields(cause), " ")).
			Try("The keys are base, include, define, ignore and launchers. A launcher has file, struct, kernels and name.")
	}
	for n, launcher := range s.Launchers {
		if launcher.File == "" || len(launcher.Kernels) == 0 {
			return s, diag.Errorf(diag.BadOption, "launcher %d needs both a file and kernels", n+1)
		}
	}
	return s, nil
}

// macros spells the macros as the define option takes them.
func (s settings) macros() (flags string) {
	for _, macro := range s.Define {
		flags += " -D" + strings.TrimPrefix(macro, "-D")
	}
	return flags
}

func (s settings) launchers() (launchers []engine.Launcher) {
	for _, l := range s.Launchers {
		launchers = append(launchers, engine.Launcher{File: l.File, Struct: l.Struct, Kernels: l.Kernels, Name: l.Name})
	}
	return launchers
}
