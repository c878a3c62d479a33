//go:build unix

package main

import (
	"os"
	"os/exec"
	"testing"
)

func TestNoProgramIsFoundThroughTheCurrentDirectory(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("planted-pager", []byte("#!/bin/sh\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	found := func() bool { return exec.Command("/bin/sh", "-c", "planted-pager").Run() == nil }
	for _, path := range []string{".:/bin", "/bin:", "/bin::/usr/bin", "./", "."} {
		t.Setenv("PATH", path)
		if !found() {
			t.Errorf("PATH=%s does not lead to the program, and so tests nothing", path)
		}
		dropRelativePathEntries()
		if found() {
			t.Errorf("PATH=%s ran the checkout's program", path)
		}
	}
}
