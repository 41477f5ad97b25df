package main

import "testing"

func TestPythonVersion(t *testing.T) {
	for described, want := range map[string]string{
		"v1.2.0":               "1.2.0",
		"v1.2.0-3-gab12-dirty": "1.2.0+3.gab12.dirty",
		"1234abc":              "0.0.0+1234abc",
	} {
		if got := pythonVersion(described); got != want {
			t.Errorf("%s: got %s, want %s", described, got, want)
		}
	}
}
