package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"mergelog/cmd/mergelog/internal/output"
	"mergelog/gitsrc/workspace"

	"github.com/spf13/cobra"
)

const examples = `  mergelog                                  browse this checkout's merges
  mergelog --demo                           browse an invented history
  mergelog sig:node lease                   open the browser on a query
  mergelog list author:@liggitt since:2018  one line a merge
  mergelog show 57991                       one pull request in full
  mergelog show 3f2a9c1                     the pull request that brought a commit in
  mergelog --blame README.md:1              who last changed each line; - reads a trace
  mergelog notes -r v1.6.0..v1.7.0 sig:cli  release notes as Markdown
  mergelog -w ~/src since:1w -- -is:bot     a week of all the checkouts there
  mergelog list --json -- -kind:bug         JSON Lines; -- lets a query start with -`

const usage = `{{if .HasExample}}Examples:
{{.Example}}

{{end}}Usage:
  {{.UseLine}}{{if .HasAvailableSubCommands}}

Commands:{{range .Commands}}{{if .IsAvailableCommand}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}{{end}}{{with flagHelp .LocalFlags}}

Flags:
{{.}}{{end}}{{if .HasAvailableInheritedFlags}}

Common flags:
{{flagHelp .InheritedFlags}}{{end}}
`

func (a *app) commands() *cobra.Command {
	root := &cobra.Command{
		Use:               "mergelog [QUERY…]",
		Short:             "Browse and search a git checkout's merged pull requests, offline",
		Example:           examples,
		Version:           buildVersion(),
		Args:              cobra.ArbitraryArgs,
		ValidArgsFunction: a.completeQuery,
		SilenceErrors:     true,
		SilenceUsage:      true,
	}
	root.SetOut(a.out)
	cobra.AddTemplateFunc("flagHelp", flagHelp)
	root.SetUsageTemplate(usage + "{{if not .HasParent}}\nQuery terms:\n" + termHelp("  ") + "{{end}}")
	root.SetHelpTemplate("{{.Short}}.\n\n{{.UsageString}}")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if strings.HasPrefix(err.Error(), "unknown") {
			return usageError{fmt.Errorf("%w; put -- before a query that starts with -, or see `%s --help`", err, cmd.CommandPath())}
		}
		return usageError{fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())}
	})

	flags := root.PersistentFlags()
	a.dir = "."
	flags.VarP(&a.dir, "directory", "C", "run as if started in `DIR`")
	flags.StringVarP(&a.workspace, "workspace", "w", "", "open the workspace `NAME`, or the checkouts in that directory")
	flags.StringVarP(&a.revision, "revision", "r", "", "history to read: `REV`, A..B, or A...B to compare two (default HEAD)")
	flags.BoolVar(&a.out.JSON, "json", false, "write JSON Lines")
	flags.BoolVar(&a.noInfer, "no-infer", false, "leave out inferred labels and inferred batches")
	flags.BoolVar(&a.noCache, "no-cache", false, "neither read nor write the cache")
	flags.BoolVar(&a.demo, "demo", false, "use a built-in, invented history")
	_ = root.MarkPersistentFlagDirname("directory")
	_ = root.RegisterFlagCompletionFunc("workspace", completeWorkspace)
	_ = root.RegisterFlagCompletionFunc("revision", a.completeRevision)

	listFlags := addListFlags(root)
	root.RunE = func(cmd *cobra.Command, args []string) error { return a.browse(cmd, args, listFlags) }

	cache := &cobra.Command{
		Use: "cache clear", Short: "Remove the cache of every repository", RunE: a.clearCache,
		Args: exactly(1, "the word clear"), ValidArgs: []string{"clear"},
	}
	manual := &cobra.Command{Use: "man", Short: "Write the manual page", RunE: a.manual, Args: exactly(0, "no arguments")}
	root.AddCommand(a.listCommand(), a.showCommand(), a.notesCommand(), a.batchesCommand(), a.labelsCommand(), cache, manual, a.completionCommand())
	a.addSyncFlags(root)
	a.addBlameFlag(root)
	return root
}

func (a *app) queryCommand(name, short, example string) *cobra.Command {
	return &cobra.Command{Use: name + " [QUERY…]", Short: short, Example: example, ValidArgsFunction: a.completeQuery}
}

func exactly(n int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != n || cmd.ValidArgs != nil && !slices.Contains(cmd.ValidArgs, args[0]) {
			return usageError{fmt.Errorf("%s takes %s; to search for %q, put -- before it", cmd.Name(), what, cmd.Name())}
		}
		return nil
	}
}

// choice is a flag with a fixed set of values.
type choice struct {
	value   *string
	options []string
}

func choiceFlag(cmd *cobra.Command, value *string, name, usage string, options ...string) {
	cmd.Flags().Var(choice{value, options}, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(options, cobra.ShellCompDirectiveNoFileComp))
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.options, "|") }

func (c choice) Set(s string) error {
	*c.value = strings.ToLower(s)
	if !slices.Contains(c.options, *c.value) {
		return fmt.Errorf("use one of %s", strings.Join(c.options, ", "))
	}
	return nil
}

// version is set by the Makefile.
var version string

func buildVersion() string {
	v := version
	if info, ok := debug.ReadBuildInfo(); ok && v == "" {
		v = info.Main.Version
	}
	return fmt.Sprintf("%s (%s, %s/%s)", v, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func (a *app) clearCache(*cobra.Command, []string) error {
	type cleared struct {
		Directory string `json:"directory"`
		Bytes     int64  `json:"bytes"`
	}
	dir, freed, err := workspace.ClearCache()
	if err != nil {
		return err
	}
	if a.out.JSON {
		return output.WriteJSON(a.out, cleared{dir, freed})
	}
	return a.out.Printf("Removed %.1f MB from %s\n", float64(freed)/(1<<20), dir)
}
