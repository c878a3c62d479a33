package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mergelog/model/query"
	"mergelog/tui"
)

func termHelp(indent string) string {
	var out strings.Builder
	for _, e := range query.Examples() {
		fmt.Fprintf(&out, "%s%-24s %s\n", indent, e.Term, e.Matches)
	}
	return out.String()
}

// eachFlag gives every flag as it is written, with its meaning.
func eachFlag(flags *pflag.FlagSet, item func(name, meaning string)) {
	flags.VisitAll(func(f *pflag.Flag) {
		value, meaning := pflag.UnquoteUsage(f)
		name := strings.TrimSpace("--" + f.Name + " " + value)
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", " + name
		}
		if f.Name != "help" {
			item(name, meaning)
		}
	})
}

func flagHelp(flags *pflag.FlagSet) string {
	var lines []string
	eachFlag(flags, func(name, meaning string) { lines = append(lines, fmt.Sprintf("  %-24s %s", name, meaning)) })
	return strings.Join(lines, "\n")
}

var roff = strings.NewReplacer(`\`, `\e`, "-", `\-`, "…", "...", `"`, `\(dq`, "↑", "up", "↓", "down", "←", "left", "→", "right")

// manual writes mergelog(1) from the commands, terms and keys themselves, so that it cannot fall behind them.
func (a *app) manual(cmd *cobra.Command, _ []string) error {
	root := cmd.Root()
	var out strings.Builder
	section := func(name string) { fmt.Fprintf(&out, ".SH %s\n", name) }
	item := func(name, meaning string) {
		fmt.Fprintf(&out, ".TP\n.B \\&%s\n\\&%s\n", roff.Replace(name), roff.Replace(meaning))
	}
	fmt.Fprintf(&out, ".TH MERGELOG 1\n.SH NAME\nmergelog \\- %s\n", root.Short)
	section("COMMANDS")
	item(root.Use, "Open the browser; list the merges if standard output is not a terminal")
	for _, sub := range root.Commands() {
		if sub.IsAvailableCommand() {
			item("mergelog "+sub.Use, sub.Short)
			out.WriteString(".RS\n")
			eachFlag(sub.LocalFlags(), item)
			out.WriteString(".RE\n")
		}
	}
	section("OPTIONS")
	eachFlag(root.PersistentFlags(), item)
	section("QUERY TERMS")
	for _, e := range query.Examples() {
		item(e.Term, e.Matches)
	}
	section("KEYS")
	for _, b := range tui.Bindings() {
		item(b.Keys, b.Help)
	}
	section("FILES")
	item("$XDG_CONFIG_HOME/mergelog/config.yaml", "Your settings; under ~/.config if the variable is not set")
	item(".mergelog.yaml", "A repository's label rules, release branches and URL template")
	item("$XDG_DATA_HOME/mergelog", "What --sync has read; under ~/.local/share if the variable is not set")
	item("$XDG_STATE_HOME/mergelog", "The marks for is:new, recent queries and the preview's size; under ~/.local/state if the variable is not set")
	item("$XDG_CACHE_HOME/mergelog", "A disposable cache; under the system's cache directory if the variable is not set")
	section("ENVIRONMENT")
	item("NO_COLOR, GLAMOUR_STYLE, BROWSER", "Turn colour off; choose the style of bodies; name the program that opens links")
	section("EXIT STATUS")
	out.WriteString("0 on success, 1 on failure, 2 on a bad flag or query.\n")
	section("EXAMPLES")
	return a.out.Printf("%s.nf\n%s\n.fi\n", out.String(), roff.Replace(examples))
}
