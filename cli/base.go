package cli

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"kernmap/engine/diag"
	"kernmap/permalink"
)

// baseVariable sets the address that links start with. It wins over the repository's settings.
const baseVariable = "KERNMAP_BASE"

// configuredBase gives the address that links start with, or "" where none is set.
func configuredBase() (string, error) {
	base, from := strings.TrimSpace(os.Getenv(baseVariable)), baseVariable
	var err error
	if base == "" {
		base, from, err = repositoryBase()
	}
	if err == nil && base != "" {
		err = checkBase(base)
	}
	if err != nil {
		return "", &inputError{name: from, err: err}
	}
	return base, nil
}

// repositoryBase looks for settings from the working folder up to the top of its repository.
// Outside a repository it reads only the working folder's, since those above may be anyone's.
func repositoryBase() (base, from string, err error) {
	here, _ := filepath.Abs(".") // without a working folder, no file is found either
	top := here
	for !exists(filepath.Join(top, ".git")) && top != filepath.Dir(top) {
		top = filepath.Dir(top)
	}
	folder := here
	for folder != top && exists(filepath.Join(top, ".git")) && !exists(filepath.Join(folder, settingsName)) {
		folder = filepath.Dir(folder)
	}
	s, err := readSettings(os.DirFS(folder))
	return strings.TrimSpace(s.Base), filepath.Join(folder, settingsName), err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, os.ErrNotExist)
}

func checkBase(base string) error {
	parsed, err := url.Parse(base)
	namesServer := err == nil && permalink.IsLink(base) && parsed.Host != ""
	if !namesServer || parsed.RawQuery != "" || strings.Trim(parsed.Fragment, "/") != "" {
		return diag.Errorf(usageCode, "base cannot be %q", base).Try("Give a server's address, such as https://kernmap.example.org.")
	}
	return nil
}
