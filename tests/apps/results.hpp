// What the C++ hosts share: judging and printing a result, and choosing a piece of work by name.
#ifndef TESTS_APPS_RESULTS_HPP
#define TESTS_APPS_RESULTS_HPP

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <map>
#include <string>
#include <vector>

// Prints every bit of a result, so that two runs can be compared, and says whether it is right.
template <class T>
void show(const std::string &name, const std::vector<T> &result, const std::vector<T> &expected,
          double tolerance = 0)
{
    bool right = result.size() == expected.size();
    for (size_t i = 0; right && i < result.size(); i++)
        right = std::fabs(double(result[i]) - double(expected[i])) <= tolerance;
    std::cout << name << (right ? " is right:" : " is wrong:") << std::hexfloat;
    for (T value : result)
        std::cout << ' ' << value;
    std::cout << std::endl;
}

inline int do_named_work(int argc, char **argv, const std::map<std::string, void (*)()> &works)
{
    if (argc == 2 && works.count(argv[1])) {
        works.at(argv[1])();
        return EXIT_SUCCESS;
    }
    std::cerr << "usage: " << argv[0] << " WORK, which is one of:";
    for (const auto &work : works)
        std::cerr << ' ' << work.first;
    std::cerr << '\n';
    return 2;
}

#endif
