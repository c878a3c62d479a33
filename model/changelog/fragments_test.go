package changelog

import "testing"

func TestWhichFilesAreFragments(t *testing.T) {
	for want, files := range map[Tool][]string{
		Towncrier: {
			"changelog/123.bugfix.rst", "news/20.feature", "src/kiln/newsfragments/7.removal.2.md", "changelog.d/+glaze.added.md",
			"CHANGES/88.Doc.rst", "docs/changes/oven/gh-4.bugfix.rst", "news/urllib3.vendor.rst",
		},
		Changesets:  {".changeset/brave-owls-sing.md", "web/.changeset/a.md"},
		Reno:        {"releasenotes/notes/oven-0123456789abcdef.yaml", "releasenotes/notes/2.0/a.yml"},
		GoChangelog: {".changelog/123.txt", ".changelog/_456.txt"},
		NoTool: {
			"CHANGELOG.md", "changelog/README.rst", "changelog/_template.rst", "changelog/v1.2.md", "CHANGELOG/CHANGELOG-1.2.md", "changelog/1.2.0.md",
			"src/news/views.py", ".changeset/config.json", ".changeset/README.md", "vendor/kiln/news/1.bugfix.rst", "docs/1.bugfix.rst",
		},
	} {
		for _, file := range files {
			if got := FragmentTool(file); got != want {
				t.Errorf("%s is of tool %d, want %d", file, got, want)
			}
		}
	}
}
