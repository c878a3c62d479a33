// Dist packs built binaries into archives, with the manual, the completions and
// a list of checksums. Run it with `make dist`.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
	"time"
)

func main() {
	err := errors.New("usage: dist VERSION MERGELOG STAGE OUTPUT")
	if len(os.Args) == 5 {
		err = run(os.Args[1], os.Args[2], os.Args[3], os.Args[4])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

// generated maps each file to the arguments that make mergelog write it.
var generated = map[string][]string{
	"man/mergelog.1":            {"man"},
	"completions/mergelog.bash": {"completion", "bash"},
	"completions/_mergelog":     {"completion", "zsh"},
	"completions/mergelog.fish": {"completion", "fish"},
}

// run makes one archive for each OS-ARCH directory in stage.
func run(version, mergelog, stage, output string) error {
	common := map[string][]byte{}
	var err error
	for name, args := range generated {
		common[name], err = exec.Command(mergelog, args...).Output()
		if err != nil {
			return fmt.Errorf("make %s: %w", name, err)
		}
	}
	userPages, _ := fs.Glob(os.DirFS("."), "docs/*.*")
	devPages, _ := fs.Glob(os.DirFS("."), "docs/dev/*.*")
	for _, name := range slices.Concat(userPages, devPages, []string{"README.md"}) {
		common[name], err = os.ReadFile(name)
		if err != nil {
			return err
		}
	}
	binaries, _ := filepath.Glob(filepath.Join(stage, "*", "mergelog*"))
	if len(binaries) == 0 {
		return fmt.Errorf("no binaries under %s", stage)
	}
	if err := errors.Join(os.RemoveAll(output), os.MkdirAll(output, 0o755)); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, binary := range binaries {
		program, err := os.ReadFile(binary)
		if err != nil {
			return err
		}
		name := "mergelog-" + version + "-" + filepath.Base(filepath.Dir(binary))
		files := fstest.MapFS{
			name:                                   {Mode: fs.ModeDir | 0o755},
			path.Join(name, filepath.Base(binary)): {Data: program, Mode: 0o755},
		}
		for file, data := range common {
			files[path.Join(name, path.Dir(file))] = &fstest.MapFile{Mode: fs.ModeDir | 0o755}
			files[path.Join(name, file)] = &fstest.MapFile{Data: data, Mode: 0o644}
		}
		for _, file := range files {
			file.ModTime = time.Now()
		}
		archive, extension, err := pack(files, strings.HasSuffix(binary, ".exe"))
		if err == nil {
			err = os.WriteFile(filepath.Join(output, name+extension), archive, 0o644)
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name+extension)
	}
	fmt.Print(sums.String())
	return os.WriteFile(filepath.Join(output, "SHA256SUMS"), sums.Bytes(), 0o644)
}

func pack(files fs.FS, forWindows bool) (archive []byte, extension string, err error) {
	var out bytes.Buffer
	if forWindows {
		w := zip.NewWriter(&out)
		err = errors.Join(w.AddFS(files), w.Close())
		return out.Bytes(), ".zip", err
	}
	compressed := gzip.NewWriter(&out)
	w := tar.NewWriter(compressed)
	err = errors.Join(w.AddFS(files), w.Close(), compressed.Close())
	return out.Bytes(), ".tar.gz", err
}
