// Adds 1 to N on another thread, which takes a working compiler, linker, standard library and threads.
#include <future>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: sum N\n";
    return 2;
  }
  std::vector<long> numbers(std::stoul(argv[1]));
  std::iota(numbers.begin(), numbers.end(), 1);
  auto sum = std::async(std::launch::async, [&] { return std::reduce(numbers.begin(), numbers.end()); });
  std::cout << sum.get() << '\n';
}
