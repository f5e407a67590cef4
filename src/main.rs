fn main() -> std::process::ExitCode {
    wflint::cli::main()
}
