//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
)

// generate makes a repository of invented pull requests, each of one commit that
// changes one of 8,000 files, and returns its directory.
func (b *bench) generate(merges int) string {
	return b.imported(strconv.Itoa(merges), func(w io.Writer) { writeHistory(w, merges) })
}

// imported makes a repository of a stream for `git fast-import`.
func (b *bench) imported(name string, write func(io.Writer)) string {
	dir := filepath.Join(b.scratch, name)
	b.check(in(b.scratch, "git", "init", "--quiet", "--bare", "--initial-branch=main", dir).Run())
	importer := in(dir, "git", "fast-import", "--quiet", "--force")
	stream, err := importer.StdinPipe()
	err = errors.Join(err, importer.Start())
	if err == nil {
		w := bufio.NewWriter(stream)
		write(w)
		err = errors.Join(w.Flush(), stream.Close(), importer.Wait())
	}
	b.check(err)
	return dir
}

func writeHistory(w io.Writer, merges int) {
	const fanOut = 20
	sigs := []string{"node", "storage", "network", "auth", "cli"}
	words := strings.Fields("add fix remove cache lease volume proxy retry limit flag test metric watch token queue index the for when after")
	random := rand.New(rand.NewPCG(1, 1))
	phrase := func(n int) string {
		picked := make([]string, n)
		for i := range picked {
			picked[i] = words[random.IntN(len(words))]
		}
		return strings.Join(picked, " ")
	}
	var out strings.Builder
	commit := func(mark int, login, message string) {
		fmt.Fprintf(&out, "commit refs/heads/main\nmark :%d\ncommitter %s <%[2]s@example.com> %d +0000\ndata %d\n%s\n", mark, login, 1_400_000_000+mark*300, len(message), message)
	}
	file := func(path, content string) {
		fmt.Fprintf(&out, "M 100644 inline %s\ndata %d\n%s\n", path, len(content), content)
	}
	commit(1, "founder", "Start")
	for i := range fanOut {
		file(fmt.Sprintf("pkg/part%d/OWNERS", i), "labels: [sig/"+sigs[i%len(sigs)]+"]\n")
	}
	for n := 1; n <= merges; n++ {
		login, title := "writer"+strconv.Itoa(random.IntN(2000)), phrase(6)
		path := fmt.Sprintf("pkg/part%d/piece%d/file%d.go", random.IntN(fanOut), random.IntN(fanOut), random.IntN(fanOut))
		commit(2*n, login, title)
		file(path, strconv.Itoa(n))
		commit(2*n+1, "merger", fmt.Sprintf("Merge pull request #%d from %s/topic\n\n%s\n\n%s", n, login, title, phrase(80)))
		fmt.Fprintf(&out, "from :%d\nmerge :%d\n", 2*n-1, 2*n)
		file(path, strconv.Itoa(n))
		// The caller's Flush reports a failed write.
		_, _ = io.WriteString(w, out.String())
		out.Reset()
	}
}
