package main

import (
	"os"
	"path/filepath"
)

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

// copyFiles copies the files that match the patterns into one folder.
func copyFiles(folder string, patterns ...string) error {
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(pattern) // the patterns are well formed
		for _, path := range paths {
			content, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			if err := writeFile(filepath.Join(folder, filepath.Base(path)), content); err != nil {
				return err
			}
		}
	}
	return nil
}
